import pytest
from projects import (
    CODE,
    JANUARY,
    JUNE,
    STORE,
    YESTERDAY,
    change,
    choose,
    outside_git,
    questions,
    start,
)

from repositories import commit, git, needs_git
from support import text, tree, write

pytestmark = needs_git
NO_SCRIPT = CODE["package.json"].replace('"glaze": "node g.js"', '"lint": "glaze --check"')
NO_MOMENT = CODE["package.json"].replace('"moment": "^2.0"', '"luxon": "^3.0"')


@pytest.fixture
def after(tmp_path, open_store):
    """The store, once its project has changed."""

    def opened(memory, changes, message="Work"):
        memory = {"notes.md": memory} if isinstance(memory, str) else memory
        project = change(start(tmp_path / "shop", memory), changes, message)
        return open_store(project / STORE, "claude")

    return opened


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("Run `scripts/ship.sh` to release", {"scripts/ship.sh": None}),
        ("Run ship.sh to release", {"scripts/ship.sh": None}),
        ("릴리스는 `scripts/ship.sh` 로 한다", {"scripts/ship.sh": None}),
        ("发布请运行scripts/ship.sh。", {"scripts/ship.sh": None}),
        ("Helpers lie in `scripts/`", {"scripts/ship.sh": None}),
        ("Call fire_kiln first", {"src/kiln.py": "def heat():\n    pass\n"}),
        ("Call `fire_kiln()` first", {"src/kiln.py": "# fire_kiln is no more\n"}),
        ("Call `fire_kiln` first", {"src/kiln.py": "", "CHANGELOG.md": "fire_kiln went\n"}),
        ("`kiln.py` has `min(cone, MAX_CONE)`", {"src/kiln.py": "MAX_CONE = 6\ncone = 1\n"}),
        ("Build with `npm run glaze`", {"package.json": NO_SCRIPT}),
        ("Dates are parsed by Moment", {"package.json": NO_MOMENT}),
    ],
)
def test_a_name_that_has_left_is_raised_with_its_commit(after, line, changes):
    broker = after(f"# Notes\n\n- {line}\n", changes, "Clear out")
    (found,) = questions(broker)
    assert (found.rule, found.path, found.line, found.suggests) == ("gone", "notes.md", 3, False)
    assert git(broker.root, "rev-parse", "--short=7", "HEAD") in found.reasons[0]
    assert "10 Jun 2026: Clear out" in found.reasons[0]
    assert "10 Mar 2026, going by git's blame" in found.reasons[-1]


@pytest.mark.parametrize(
    "memory",
    [
        "- Use `scripts/deploy.sh` and `useEffect`\n",
        "- `fire_kiln` is in `src/kiln.py`\n",
        "- `scripts/ship.sh` was removed\n",
        "- Never use `scripts/ship.sh`\n",
        "- `scripts/ship.sh` 는 삭제됨\n",
        "## Deleted files\n\n- `scripts/ship.sh`\n",
        "# Release\n\n> Outdated: kept for the record.\n\n- Run `scripts/ship.sh`\n",
        "## Log\n\n- 2026-02-01: ran `scripts/ship.sh`\n",
        {"2026-03-01.md": "- Running `scripts/ship.sh`\n"},
        {"archive/old.md": "- Run `scripts/ship.sh`\n"},
    ],
)
def test_what_never_was_what_still_is_and_history_are_left(after, memory):
    assert questions(after(memory, {"scripts/ship.sh": None})) == []


def test_a_line_written_after_the_removal_is_left(tmp_path, open_store):
    project = change(commit(tmp_path / "shop", CODE, when=JANUARY), {"scripts/ship.sh": None})
    commit(project, {f"{STORE}/a.md": "- Bring back `scripts/ship.sh`\n"}, when=JUNE)
    assert questions(open_store(project / STORE, "claude")) == []


def test_a_file_that_git_now_ignores_has_not_gone(after):
    broker = after("- Run `scripts/ship.sh`\n", {"scripts/ship.sh": None, ".gitignore": "*.sh\n"})
    write(broker.root.parent.parent, {"scripts/ship.sh": "rsync\n"})
    assert questions(broker) == []


def test_a_removal_that_is_not_committed_counts(after):
    broker = after("- Call `fire_kiln`\n", {})
    assert questions(broker) == []
    write(broker.root.parent.parent, {"src/kiln.py": "MAX_CONE = 6\n"})
    assert "not committed" in questions(broker)[0].reasons[0]


def test_a_rename_is_one_question_and_one_plan_for_all_its_places(after):
    memory = {"a.md": "- `MAX_CONE` is the limit\n", "b.md": "- Mind MAX_CONE, and MAX_CONE_2\n"}
    broker = after(memory, {"src/kiln.py": CODE["src/kiln.py"].replace("MAX_CONE", "TOP_CONE")})
    before, (found,) = tree(broker.root), questions(broker)
    assert found.suggests and found.message.startswith("MAX_CONE is now TOP_CONE")
    broker.apply(choose(broker, found, "r"))
    assert text(broker, "a.md") == "- `TOP_CONE` is the limit\n"
    assert text(broker, "b.md") == "- Mind TOP_CONE, and MAX_CONE_2\n"
    broker.undo()
    assert tree(broker.root) == before


def test_a_file_is_followed_through_two_moves(after):
    broker = after(
        "- See `src/kiln.py`\n", {"src/kiln.py": None, "lib/kiln.py": CODE["src/kiln.py"]}
    )
    moved = {"lib/kiln.py": None, "o ven/kiln.py": CODE["src/kiln.py"]}
    change(broker.root.parent.parent, moved, when=YESTERDAY)
    assert questions(broker)[0].message == "src/kiln.py is now o ven/kiln.py"


def test_many_names_of_one_commit_are_one_question(tmp_path, open_store):
    code = {f"old/part{n}.py": f"part = {n}\n" for n in range(20)}
    project = start(tmp_path / "shop", {"a.md": "".join(f"- See `{p}`\n" for p in code)}, code)
    change(project, dict.fromkeys(code))
    (found,) = questions(open_store(project / STORE, "claude"))
    assert len(found.also) == 19


def test_the_always_loaded_file_comes_first(after):
    memory = {"MEMORY.md": "- Run `scripts/ship.sh`\n", "A.md": "- Call `fire_kiln`\n"}
    found = questions(after(memory, {"scripts/ship.sh": None, "src/kiln.py": ""}))
    assert [one.path for one in found] == ["MEMORY.md", "A.md"]


@pytest.mark.parametrize("when", ["2026-03-10T12:00:00Z", YESTERDAY])
def test_a_store_outside_git_is_compared_with_its_project(tmp_path, open_store, when):
    project = change(commit(tmp_path / "my_shop", CODE, when=JANUARY), {"scripts/ship.sh": None})
    root = outside_git(project, tmp_path, {"a.md": "- Run `scripts/ship.sh`\n"}, when)
    (found,) = questions(open_store(root))
    assert found.rule == "gone" and "no later than" in found.reasons[-1]


def test_a_clone_that_lacks_a_few_old_files_is_still_read(after):
    broker = after("- Run `scripts/ship.sh`\n", {"big.bin": "x" * 50})
    project = broker.root.parent.parent
    blob = git(project, "rev-parse", "HEAD:big.bin")
    change(project, {"big.bin": None, "scripts/ship.sh": None}, when=YESTERDAY)
    (project / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert [one.rule for one in questions(broker)] == ["gone"]


def test_a_shallow_clone_says_what_is_unknown(after, tmp_path, open_store):
    origin = after("- Run `scripts/ship.sh`\n", {"scripts/ship.sh": None}).root.parent.parent
    git(tmp_path, "clone", "--depth=1", origin.as_uri(), "shallow")
    (found,) = questions(open_store(tmp_path / "shallow" / STORE, "claude"))
    assert found.rule == "project-unknown" and "shallow" in found.message
