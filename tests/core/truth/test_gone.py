import pytest
from projects import (
    CODE,
    JANUARY,
    JUNE,
    STORE,
    YESTERDAY,
    change,
    choose,
    entry,
    outside_git,
    questions,
    start,
)

from memtend.core.audit.propose import propose
from memtend.core.review.kinds import SUSPECTS
from memtend.core.review.session import Review
from memtend.core.sheet import Decision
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
        ("Call `fire_kiln()` first", {"src/kiln.py": "def fire_kiln_slowly():\n    pass\n"}),
        ("Call `fire_kiln` first", {"src/kiln.py": "", "CHANGELOG.md": "fire_kiln went\n"}),
        ("Build with `npm run glaze`", {"package.json": NO_SCRIPT}),
        ("Dates are parsed by Moment", {"package.json": NO_MOMENT}),
    ],
)
def test_a_name_that_has_left_is_raised_with_its_commit(after, line, changes):
    broker = after(f"# Notes\n\n- {line}\n", changes, "Clear out")
    (found,) = questions(broker)
    assert (found.rule, found.path, found.line, found.suggests) == ("gone", "notes.md", 3, False)
    assert git(broker.root, "rev-parse", "--short=7", "HEAD") in found.reasons[0].sentence
    assert "10 Jun 2026: Clear out" in found.reasons[0].sentence
    assert "10 Mar 2026, going by git's blame" in found.reasons[-1].sentence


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
    assert "not committed" in questions(broker)[0].reasons[0].sentence


def test_a_rename_is_one_question_and_one_plan_for_all_its_places(after):
    memory = "- `MAX_CONE` is the limit\n- Mind MAX_CONE, and MAX_CONE_2\n"
    broker = after(memory, {"src/kiln.py": CODE["src/kiln.py"].replace("MAX_CONE", "TOP_CONE")})
    before, (found,) = tree(broker.root), questions(broker)
    assert found.suggests and found.message.startswith("MAX_CONE is now TOP_CONE")
    assert found.reasons[0].lines == ("- MAX_CONE = 6", "+ TOP_CONE = 6")
    broker.apply(choose(broker, found, "r"))
    assert (
        text(broker, "notes.md") == "- `TOP_CONE` is the limit\n- Mind TOP_CONE, and MAX_CONE_2\n"
    )
    broker.undo()
    assert tree(broker.root) == before


def test_a_rename_changes_the_whole_name_only(after):
    others = "`scripts/ship.sh.bak`, `old/scripts/ship.sh` or https://example.org/scripts/ship.sh"
    moved = {"scripts/ship.sh": None, "bin/ship.sh": CODE["scripts/ship.sh"]}
    broker = after(f"- Run `./scripts/ship.sh`, beside {others}. See scripts/ship.sh.\n", moved)
    broker.apply(choose(broker, questions(broker)[0], "r"))
    assert text(broker, "notes.md") == f"- Run `./bin/ship.sh`, beside {others}. See bin/ship.sh.\n"


@pytest.mark.parametrize(
    "changes",
    [
        {"src/kiln.py": "from heat import fire_kiln\nfire_kiln(6)\n"},
        {"src/kiln.py": "#if fire_kiln\n"},
        {"src/kiln.py": "", "vendor/heat.py": "def fire_kiln(): ...\n"},
        {"src/kiln.py": "", "src/big.py": "fire_kiln = 1\n" + "# padding\n" * 110_000},
    ],
)
def test_a_name_that_the_project_still_has_anywhere_has_not_gone(after, changes):
    assert questions(after("- Call `fire_kiln`\n", changes)) == []


def test_a_librarys_name_that_is_no_longer_used_has_not_gone(tmp_path, open_store):
    code = {"src/a.cs": "var pot = GameObject.CreatePrimitive(1);\n"}
    project = start(tmp_path / "shop", {"a.md": "- `CreatePrimitive` is pink on phones\n"}, code)
    change(project, {"src/a.cs": "var pot = 1;\n"})
    assert questions(open_store(project / STORE, "claude")) == []


def refusals(broker, *citations):
    edits = [{"path": "notes.md", "quote": "Call", "text": "Ring"}]
    values = [
        {"verdict": "false", "why": "Gone", "edits": edits, "evidence": [c]} for c in citations
    ]
    return [why for _, why in propose(broker, values).rejected]


CITED = ({"absent": "fire_kiln"}, {"missing": "src/kiln.py"})
NOTES = "- Call `fire_kiln`\n- It is in `src/kiln.py`\n"


@pytest.mark.parametrize("is_checked_out", [True, False])
def test_a_name_that_moved_into_a_submodule(after, tmp_path, is_checked_out):
    broker = after(NOTES, {"src/kiln.py": None})
    project = broker.root.parent.parent
    assert len(questions(broker)[0].refs) == 2 and refusals(broker, *CITED) == []
    broker.history.update_proposals(lambda old: [])
    engine = commit(tmp_path / "engine", {"kiln.py": CODE["src/kiln.py"]})
    (project / "src").rmdir()
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", str(engine), "src")
    commit(project, {}, "Take the engine as a submodule", YESTERDAY)
    if not is_checked_out:
        git(project, "submodule", "deinit", "--force", "src")
    assert [one.rule for one in questions(broker)] == (
        [] if is_checked_out else ["project-unknown"]
    )
    assert len(refusals(broker, *CITED)) == 2


@pytest.mark.parametrize("is_built", [True, False])
def test_build_output_that_git_now_ignores(after, is_built):
    broker = after(NOTES, {"src/kiln.py": None, ".gitignore": "src/\n"})
    if is_built:
        write(broker.root.parent.parent, {"src/kiln.py": CODE["src/kiln.py"]})
    assert questions(broker) == []
    assert len(refusals(broker, *CITED[not is_built :])) == 1 + is_built


def test_what_a_sparse_checkout_leaves_out(after):
    broker = after(NOTES, {})
    git(broker.root.parent.parent, "sparse-checkout", "set", ".claude")
    assert [one.rule for one in questions(broker)] == ["project-unknown"]
    assert len(refusals(broker, *CITED)) == 2


ROW = "- [Release](release.md) — how it goes out: run\n  `scripts/ship.sh` from main,\n  then tag\n"


def test_a_row_and_its_entry_are_one_question(after):
    memory = {"MEMORY.md": ROW, "release.md": entry("Release", "Run `scripts/ship.sh`", "Tag it")}
    (found,) = questions(after(memory, {"scripts/ship.sh": None}))
    assert [ref.path for ref in found.refs] == ["release.md", "MEMORY.md"]


def test_a_wrapped_row_is_shown_and_removed_whole(after):
    other = "- [Clay](clay.md) — wet\n"
    memory = {"MEMORY.md": ROW + other, "release.md": "- Tag it\n", "clay.md": "- Wet\n"}
    broker = after(memory, {"scripts/ship.sh": None})
    (found,) = questions(broker)
    assert found.refs[0].words == "how it goes out: run `scripts/ship.sh` from main, then tag"
    broker.apply(choose(broker, found, "x"))
    assert text(broker, "MEMORY.md") == other


def test_the_lines_of_an_entry_are_decided_on_one_sheet(after):
    memory = "## Run `scripts/ship.sh`\n- Call `fire_kiln`\n- Mind `MAX_CONE`\n- Clay is wet\n"
    broker = after(memory, {"scripts/ship.sh": None, "src/kiln.py": ""})
    review = Review(broker)
    (item,) = review.items(SUSPECTS)
    sheet = next(c for c in item.finding.choices if c.key == "l").opens(broker.view)
    decisions = {0: Decision("x"), 1: Decision("y"), 2: Decision("s", "Run make")}
    plan = broker.apply(sheet.plan(broker.view, decisions))
    review.settle([item], dismissed=plan.dismisses)
    assert text(broker, "notes.md") == "## Run make\n- Mind `MAX_CONE`\n- Clay is wet\n"
    assert questions(broker) == []


def test_a_file_is_followed_through_two_moves(after):
    broker = after(
        "- See `src/kiln.py`\n", {"src/kiln.py": None, "lib/kiln.py": CODE["src/kiln.py"]}
    )
    moved = {"lib/kiln.py": None, "o ven/kiln.py": CODE["src/kiln.py"]}
    change(broker.root.parent.parent, moved, when=YESTERDAY)
    assert questions(broker)[0].message == "src/kiln.py is now o ven/kiln.py"


def test_a_file_that_was_moved_and_then_deleted_is_said_to_be_so(after):
    moved = {"src/kiln.py": None, "lib/kiln.py": CODE["src/kiln.py"]}
    broker = after("- See `src/kiln.py`\n", moved)
    change(broker.root.parent.parent, {"lib/kiln.py": None}, when=YESTERDAY)
    said = questions(broker)[0].reasons[0].sentence
    assert said.startswith("src/kiln.py was moved to lib/kiln.py, which has gone too, in ")


def test_the_names_of_one_entry_are_one_question(tmp_path, open_store):
    code = {f"old/part{n}.py": f"part = {n}\n" for n in range(20)}
    project = start(tmp_path / "shop", {"a.md": "".join(f"- See `{p}`\n" for p in code)}, code)
    change(project, dict.fromkeys(code))
    (found,) = questions(open_store(project / STORE, "claude"))
    assert len(found.refs) == 20


def test_the_always_loaded_file_comes_first(after):
    memory = {"MEMORY.md": "- Run `scripts/ship.sh`\n", "A.md": "- Call `fire_kiln`\n"}
    found = questions(after(memory, {"scripts/ship.sh": None, "src/kiln.py": ""}))
    assert [one.path for one in found] == ["MEMORY.md", "A.md"]


@pytest.mark.parametrize("when", ["2026-03-10T12:00:00Z", YESTERDAY])
def test_a_store_outside_git_is_compared_with_its_project(tmp_path, open_store, when):
    project = change(commit(tmp_path / "my_shop", CODE, when=JANUARY), {"scripts/ship.sh": None})
    root = outside_git(project, tmp_path, {"a.md": "- Run `scripts/ship.sh`\n"}, when)
    (found,) = questions(open_store(root))
    assert found.rule == "gone" and "no later than" in found.reasons[-1].sentence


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
