"""What the purge receipt and a first review say of each kind of repository."""

import ast
import os
import shutil
import tracemalloc

import pytest

from memtend.core.project import git as git_module
from memtend.core.project import git_process
from memtend.core.purge.other_copies import describe_other_copies
from memtend.core.purge.subject import Subject
from memtend.core.review.kinds import AGENT_CHANGES
from memtend.core.review.session import Review
from repositories import commit, git, needs_git
from support import PROJECT, write

pytestmark = needs_git
YESTERDAY = "2026-12-20T10:00:00Z"
EDIT = ("kiln.md", b"Lent by Ann Lee\n", b"Sold to Ann Lee\n")


@pytest.fixture
def top(tmp_path):
    top = commit(tmp_path / "project", {"notes/kiln.md": EDIT[1], "notes/same.md": "Clay\n"})
    return commit(top, {"notes/kiln.md": EDIT[2]}, when=YESTERDAY)


@pytest.fixture
def review(open_store):
    """What a first review says that the agents did: the diffs, and the notice if there is one."""

    def reviewed(root):
        findings = [item.finding for item in Review(open_store(root)).items(AGENT_CHANGES)]
        notice = "".join(one.message for one in findings if one.rule == "history-unknown")
        return sorted(one.change[:3] for one in findings if one.change), notice

    return reviewed


def receipt(root):
    return next(describe_other_copies(root, Subject("Ann Lee")))


def test_outside_a_repository_git_is_not_mentioned(tmp_path, review):
    root = write(tmp_path / "notes", {"kiln.md": EDIT[1]})
    assert review(root) == ([], "")
    assert "git" not in receipt(root)


def test_edits_additions_and_deletions_are_found(top, review):
    commit(top, {"notes/gone.md": "Ash\n", "notes/kiln.md": EDIT[1], ".gitignore": "own.md\n"})
    (top / "notes/gone.md").unlink()
    write(top, {"notes/kiln.md": EDIT[2], "notes/né w.md": "New\n", "notes/own.md": "Mine\n"})
    write(top, {"notes/same.md": "Clay\r\n", "outside.md": "Not of the store\n"})
    expected = [("gone.md", b"Ash\n", None), EDIT, ("né w.md", None, b"New\n")]
    assert review(top / "notes") == (expected, "")


def test_a_worktree_is_read_like_any_clone(top, tmp_path, review):
    git(top, "worktree", "add", tmp_path / "second")
    assert review(tmp_path / "second/notes") == ([EDIT], "")
    assert receipt(tmp_path / "second/notes") == "git history: the name is in 2 commits."


def test_settings_that_would_hide_history_are_ignored(top, tmp_path, review):
    git(top, "replace", "--graft", "HEAD")
    write(top, {".git/info/grafts": git(top, "rev-parse", "HEAD"), ".gitattributes": "* -diff"})
    git(top, "config", "core.worktree", str(write(tmp_path / "elsewhere", {})))
    write(top, {"notes/new.md": "New\n"})
    assert review(top / "notes") == ([EDIT, ("new.md", None, b"New\n")], "")
    assert receipt(top / "notes").endswith("in 3 commits.")  # One is the replacement.


def test_what_a_sparse_checkout_leaves_out_is_not_deleted(top, review):
    git(top, "sparse-checkout", "set", "--no-cone", "kiln.md")
    assert not (top / "notes/same.md").exists()
    assert review(top / "notes") == ([EDIT], "")


def test_a_filtered_blob_is_not_offered_as_the_old_version(top, review):
    write(top, {".gitattributes": "kiln.md filter=crypt\n"})
    changes, notice = review(top / "notes")
    assert changes == [] and "1 file through a filter" in notice


def without_git(top, monkeypatch):
    monkeypatch.setenv("PATH", str(top))
    return "git is not installed"


def without_commits(top, monkeypatch):
    (top / ".git").rename(top.with_name("moved"))
    git(top, "init")
    return "no commits"


def shallow(top, monkeypatch):
    origin = top.rename(top.with_name("origin"))
    git(top.parent, "clone", "--depth=1", origin.as_uri(), top.name)
    return "shallow clone"


def worktree_of_a_lost_repository(top, monkeypatch):
    (top / ".git").rename(top.with_name("moved"))
    write(top, {".git": f"gitdir: {top.with_name('lost')}\n"})
    return "cannot open the repository"


def missing_object(top, monkeypatch):
    blob = git(top, "rev-parse", "HEAD~:notes/kiln.md")
    (top / ".git/objects" / blob[:2] / blob[2:]).unlink()
    return "cannot read some objects"


def hanging(top, monkeypatch):
    if not hasattr(os, "mkfifo"):
        pytest.skip("It needs a FIFO.")
    os.mkfifo(top / ".git/pipe")
    git(top, "config", "include.path", "pipe")
    monkeypatch.setattr(git_process, "TIME_LIMIT_SECONDS", 0.05)
    return "took more than"


@pytest.mark.parametrize(
    "mishap",
    [without_git, without_commits, shallow, worktree_of_a_lost_repository, missing_object, hanging],
    ids=lambda mishap: mishap.__name__,
)
def test_what_is_unknown_is_said(mishap, top, review, monkeypatch):
    reason = mishap(top, monkeypatch)
    changes, notice = review(top / "notes")
    assert changes == [] and reason in notice
    assert reason in receipt(top / "notes")
    assert "in 0 commits" not in receipt(top / "notes")


def test_a_search_that_breaks_off_gives_its_count_as_a_least(top, monkeypatch):
    commit(top, {"notes/wheel.md": "Ann Lee's\n"}, when=YESTERDAY)
    missing_object(top, monkeypatch)
    assert "in at least 1 commit. The rest could not be searched" in receipt(top / "notes")


def test_commits_from_before_the_folder_was_renamed_are_counted(top):
    git(top, "mv", "notes", "memory")
    commit(top, {}, "Rename the folder")
    assert receipt(top / "memory") == "git history: the name is in 2 commits."


def test_a_missing_picture_elsewhere_in_the_project_does_not_stop_the_search(top):
    commit(top, {"site/kiln.png": b"\x89PNG"})
    blob = git(top, "rev-parse", "HEAD:site/kiln.png")
    (top / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert receipt(top / "notes") == "git history: the name is in 2 commits."


def test_a_store_at_the_top_or_with_a_pattern_for_a_name(top, review):
    assert review(top) == ([("notes/kiln.md", *EDIT[1:])], "")
    commit(top, {"[n]otes/bell.md": "Rung\n"})
    assert review(top / "[n]otes") == ([], "")


def test_messages_other_branches_and_other_encodings_are_searched(top):
    git(top, "switch", "-c", "side")
    commit(top, {}, "Thank Ann Lee")
    commit(top, {"notes/wide.md": "Ann Lee\n".encode("utf-16")})
    commit(top, {"notes/wrapped.md": "Met Ann\nLee\n"})
    commit(top, {"notes/kiln.md": EDIT[2] + b"Only next to the name\n"})
    git(top, "switch", "-")
    assert receipt(top / "notes") == "git history: the name is in 5 commits."


def test_a_large_commit_is_searched_in_little_memory(top):
    # The name lies across the cut between two reads of one long line.
    line = "x" * (32 * git_module._PIECE_BYTES - 5) + " Ann Lee\n"
    commit(top, {"notes/large.txt": line})
    tracemalloc.start()
    said = receipt(top / "notes")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert said.endswith("in 3 commits.")
    assert peak < len(line) / 2


def test_no_other_module_names_the_program():
    """The import linter says which modules may start programs at all."""
    naming = set()
    for package in ("core", "cli", "tui"):
        for file in (PROJECT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Constant) and node.value == "git":
                    naming.add(file.relative_to(PROJECT).as_posix())
    assert naming == {"core/project/programs.py"}


@pytest.mark.skipif(os.name != "posix", reason="It needs a shell script.")
def test_git_may_be_a_script_and_is_never_the_current_folders(top, tmp_path, monkeypatch):
    scripts = {"bin/git": '#!/usr/bin/env sh\nexec real-git "$@"\n', "git": "#!/bin/sh\nexit 9\n"}
    for name in scripts:
        (write(tmp_path, scripts) / name).chmod(0o755)
    (tmp_path / "bin/real-git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", f".:{tmp_path / 'bin'}:{os.environ['PATH']}")
    assert receipt(top / "notes") == "git history: the name is in 2 commits."
