"""A repository's configuration makes no command run a program, fetch, or write in `.git`.

Each trap is a script that makes a marker file. Plain git must spring it first.
"""

import os
import shutil
from datetime import UTC, datetime

import pytest

from memtend.core.project import git_process
from repositories import commit, git, needs_git
from support import tree, write

pytestmark = [needs_git, pytest.mark.skipif(os.name != "posix", reason="The traps are scripts.")]


@pytest.fixture
def marker(tmp_path):
    return tmp_path / "marker"


@pytest.fixture
def script(tmp_path, marker):
    file = tmp_path / "trap"
    file.write_text(f"#!/bin/sh\n: > '{marker}'\nexit 1\n")
    file.chmod(0o755)
    return str(file)


@pytest.fixture
def top(tmp_path):
    """A project with an old commit, a new one, and a change that is not committed."""
    files = {"notes/kiln.md": "- Lent by Ann Lee\n", "notes/tongs.md": "- Use tongs\n"}
    top = commit(tmp_path / "project", files)
    today = datetime.now(UTC).isoformat(timespec="seconds")
    commit(top, {"notes/kiln.md": "- Sold by Ann Lee\n"}, when=today)
    return write(top, {"notes/kiln.md": "- Kept by Ann Lee\n"})


def clean_filter(top, script):
    write(top, {".gitattributes": "*.md filter=trap\n"})
    git(top, "config", "filter.trap.clean", script)
    return ["diff", "HEAD"]


def textconv(top, script):
    write(top, {".gitattributes": "*.md diff=trap\n"})
    git(top, "config", "diff.trap.textconv", script)
    return ["log", "-p"]


def external_diff(top, script):
    git(top, "config", "diff.external", script)
    return ["diff", "HEAD"]


def diff_driver(top, script):
    write(top, {".gitattributes": "*.md diff=trap\n"})
    git(top, "config", "diff.trap.command", script)
    return ["diff", "HEAD"]


def signature(top, script):
    head, message = git(top, "cat-file", "commit", "HEAD").split("\n\n")
    block = "gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----"
    signed = f"{head}\n{block}\n\n{message}\n".encode()
    name = git(top, "hash-object", "-w", "-t", "commit", "--stdin", input=signed)
    git(top, "update-ref", "HEAD", name)
    git(top, "config", "gpg.program", script)
    git(top, "config", "log.showSignature", "true")
    return ["log"]


def fsmonitor(top, script):
    git(top, "config", "core.fsmonitor", script)
    return ["status"]


def index_hook(top, script):
    (top / ".git/hooks").mkdir(exist_ok=True)
    shutil.copy(script, top / ".git/hooks/post-index-change")
    os.utime(top / "notes/tongs.md", (1, 1))
    return ["diff", "HEAD"]


def lazy_fetch(top, script):
    origin = top.rename(top.with_name("origin"))
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(top.parent, "clone", "--filter=blob:none", origin.as_uri(), top.name)
    git(top, "config", "remote.origin.uploadpack", script)
    git(top, "config", "protocol.file.allow", "always")
    git(top, "config", "--unset", "remote.origin.partialclonefilter")  # A fetch would write it.
    return ["log", "-p"]


def tracked_git_directory(top, script):
    """All of this survives an ordinary clone."""
    signature(top, script)
    shutil.copytree(top / ".git", top / "notes", dirs_exist_ok=True)
    git(top, "config", "--remove-section", "gpg")
    git(top, "config", "--remove-section", "log")
    origin = commit(top, {}).rename(top.with_name("origin"))
    git(top.parent, "clone", origin, top.name)
    return ["log"]


def run_all_three(ask, store):
    review = ask("review", "--store", store)
    purge = ask("purge", "Ann Lee", "--dry-run", "--store", store)
    assert [one["path"] for one in ask("distill", "--store", store)] == ["tongs.md"]
    return [one["message"] for one in review], purge["receipt"]["beyond_reach"][0]


TRAPS = [
    clean_filter,
    textconv,
    external_diff,
    diff_driver,
    signature,
    fsmonitor,
    index_hook,
    lazy_fetch,
    tracked_git_directory,
]


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap.__name__)
def test_no_trap_is_sprung(trap, top, script, marker, ask, monkeypatch):
    git(top / "notes", *trap(top, script), check=False)
    assert marker.exists(), "Plain git should have sprung the trap."
    marker.unlink()
    # Arm again what plain git has used up.
    os.utime(top / "notes/tongs.md", (2, 2))
    git(top, "config", "--unset", "remote.origin.partialclonefilter", check=False)
    monkeypatch.setitem(git_process._ENVIRONMENT, "GIT_NO_LAZY_FETCH", "0")  # As in an older git.
    before = tree(top)

    messages, history = run_all_three(ask, top / "notes")

    assert not marker.exists()
    assert tree(top) == before
    if trap is lazy_fetch:
        assert "partial clone" in history
        assert any("partial clone" in message for message in messages)
    else:
        assert history.startswith("git history: the name is in")


def test_inherited_variables_are_ignored(top, tmp_path, ask, marker, monkeypatch):
    other = commit(tmp_path / "other", {"a.md": "Nobody\n"})
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    monkeypatch.setenv("GIT_TRACE", str(marker))
    messages, history = run_all_three(ask, top / "notes")
    assert history == "git history: the name is in 2 commits."
    assert "Changed: kiln, 1 line in and 1 out" in messages
    assert not marker.exists()
