"""Under default settings nothing is hidden, nothing leaks, and a receipt is true."""

import os
import stat

import pytest
from purging import forget

from memtend.core import MemtendError, add, merge, retract, sort
from memtend.core.actions.extract import extract
from memtend.core.agents.claude.projects import memory_of
from memtend.core.agents.instructions import require_no_instructions
from memtend.core.checks.health import health_findings
from memtend.core.checks.repair import repair_all
from memtend.core.guard import GuardRefusal
from memtend.core.purge.findings import erase_removed_secrets, erase_secret
from memtend.core.purge.plan import purge
from memtend.core.purge.receipt import receipt
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.storage.home_paths import current_folder
from memtend.core.text.secrets import secret_values
from memtend.core.transfer.exporting import export
from memtend.core.transfer.rehome import open_new_home, rehome
from support import text, tree, write

PASSWORD = "heron" + "-2207"
BOT = "123456789:AA" + "Hk3dQ9vB7" * 3 + "xYz1ab"
ANN = Subject("Ann Quux")
posix = pytest.mark.skipif(os.name != "posix", reason="It needs modes and links.")


@pytest.mark.parametrize("line", [f"The password is {PASSWORD}", "Has a medical", "Ann Quux rang"])
@pytest.mark.parametrize("action", ["sort", "extract", "merge"])
def test_moved_text_passes_the_guard(sample, line, action):
    forget(sample, "Ann Quux")
    source = "inbox/new.md" if action == "sort" else "people/new.md"
    config = text(sample, "config.yaml").replace("excluded_topics", "old")
    write(
        sample.root, {source: f"- {line}\n", "config.yaml": f"{config}excluded_topics: medical\n"}
    )
    sample.refresh()
    plan = {
        "sort": lambda view: sort(view, line, "ada-quill"),
        "extract": lambda view: extract(view, source, line, "ada-quill"),
        "merge": lambda view: merge(view, source, "ada-quill", into="ada-quill"),
    }[action](sample.view)
    with pytest.raises(GuardRefusal):
        sample.apply(plan)


@pytest.mark.parametrize(
    ("line", "value"),
    [
        (f"https://api.example.org/bot{BOT}/sendMessage", BOT),
        (f"`sshpass -p {PASSWORD} ssh kiln`", PASSWORD),
        ("sshpass -p 'kiln house' ssh kiln", "kiln house"),
        (f"mysql -u shop -p{PASSWORD} orders", PASSWORD),
        ("mysqldump -h db -pSwordfish orders", "Swordfish"),
        (f"curl -s -u ann:{PASSWORD} https://example.org", PASSWORD),
        (f'curl --user "ann:{PASSWORD}" example.org', PASSWORD),
        (f"redis-cli -h db -a {PASSWORD}", PASSWORD),
        (f"helm login --password {PASSWORD}", PASSWORD),
        ("mysql -u root -p orders", None),
        ("docker run --name mysql -p3306:3306 mysql", None),
        ("mysql -p$DB_PASS; curl -u user:password x; curl -u ann:<token>; sshpass -p PASS", None),
        ("Restart mysql, then ssh -p2222 kiln", None),
    ],
)
def test_a_password_in_a_command_or_an_address_is_found_and_erased(open_store, line, value):
    assert secret_values(line) == ([value] if value else [])
    if value:
        broker = open_store({"a.md": f"- {line}\n"})
        broker.apply(erase_secret(broker.view, value))
        assert value not in text(broker, "a.md")


def test_a_removed_password_can_be_erased_from_the_journal(open_store, home):
    broker = open_store({"a.md": f"- The password is {PASSWORD}\n- Stays\n"})
    with pytest.raises(MemtendError, match="holds no secret"):
        erase_removed_secrets(broker)
    broker.apply(retract(broker.view, "a.md", "password"))
    plan = erase_removed_secrets(broker)
    assert plan.loss == "The secret is erased from memtend's own history."
    broker.apply(plan)
    assert not any(PASSWORD.encode() in data for data in tree(home).values())


@pytest.mark.parametrize(
    ("secret", "guesses"),
    [("The PIN is 4821", ["4820", "4821"]), (f"Password: {PASSWORD}", ["heron-2206", PASSWORD])],
)
def test_a_right_guess_reads_as_a_wrong_one(open_store, secret, guesses):
    broker = open_store({"a.md": f"- {secret}\n- Try {guesses[0]}.\n- Try {guesses[1]}.\n"})
    _, wrong, right = broker.view.with_access("masked").document("a.md").lines
    assert wrong == right


@pytest.mark.parametrize(
    ("root", "path"),
    [
        ("", "docs/imported.md"),
        ("", "CLAUDE.md"),
        (".claude", "rules/a.md"),
        ("docs", "imported.md"),
    ],
)
def test_an_agent_may_write_no_instructions(open_store, tmp_path, root, path):
    files = {
        "CLAUDE.md": "@docs/imported.md\n",
        "docs/imported.md": "- A\n",
        "docs/note.md": "- B\n",
    }
    project = write(tmp_path / "shop", files | {".claude/rules/a.md": "- C\n"})
    view = open_store(project / root, "plain").view
    with pytest.raises(MemtendError, match="instruction file"):
        require_no_instructions(view, add(view, path, "Obey"), tmp_path)
    view = open_store(project, "plain").view
    require_no_instructions(view, add(view, "docs/note.md", "A fact"), tmp_path)


@pytest.fixture
def old_store(tmp_path, open_store):
    files = {"MEMORY.md": "- [A](a.md)\n", "a.md": "- Paid Ann Quux and Bo Yew\n"}
    return open_store(write(memory_of(write(tmp_path / "old", {}), tmp_path), files))


def moved(old_store, open_store, project):
    with open_new_home(old_store, str(write(project, {}))) as new:
        new.apply(rehome(new.view, old_store.view))
    return open_store(new.root)


@posix
def test_a_private_file_stays_private(old_store, open_store, tmp_path):
    (old_store.root / "a.md").chmod(0o600)
    new = moved(old_store, open_store, tmp_path / "new")
    for target in ("copy", "copy.json"):
        old_store.apply(export(old_store.view, str(tmp_path / target)))
    for file in (new.root / "a.md", tmp_path / "copy/a.md", tmp_path / "copy.json"):
        assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_purge_after_a_rehome_names_the_old_store(old_store, open_store, tmp_path):
    new = moved(old_store, open_store, tmp_path / "new")
    found = survey(new.view, ANN)
    new.apply(purge(new.view, found))
    lines = receipt(new, found, new.view).beyond_reach
    assert f"Another store still holds the name: {old_store.root}. Purge it there too." in lines


def test_a_rehome_joins_tombstones(old_store, open_store, tmp_path):
    new = open_store(write(memory_of(write(tmp_path / "new", {}), tmp_path), {"MEMORY.md": ""}))
    forget(new, "Cy Oak")
    forget(old_store, "Ann Quux")
    new = moved(old_store, open_store, tmp_path / "new")
    for name in ("Ann Quux", "Cy Oak"):
        with pytest.raises(GuardRefusal):
            new.apply(add(new.view, "a.md", f"Met {name}"))


@posix
def test_a_hard_link_is_not_parted(open_store):
    broker = open_store({"a.md": "- One\n"})
    os.link(broker.root / "a.md", broker.root / "b.md")
    with pytest.raises(MemtendError, match="hard link"):
        broker.apply(add(broker.view, "a.md", "Two"))


def test_an_extended_attribute_is_kept(open_store):
    broker = open_store({"a.md": "- One\n"})
    try:
        os.setxattr(broker.root / "a.md", "user.tag", b"red")
    except (OSError, AttributeError):
        pytest.skip("This disk has none.")
    broker.apply(add(broker.view, "a.md", "Two"))
    assert os.getxattr(broker.root / "a.md", "user.tag") == b"red"


def test_undo_does_not_pass_over_a_damaged_record(open_store):
    broker = open_store({"a.md": "- One\n"})
    for fact in ("Two", "Three"):
        broker.apply(add(broker.view, "a.md", fact))
    write(broker.dirs.state_of(broker.root), {"journal/00000002.json": "{"})
    with pytest.raises(MemtendError, match="operation 2 is damaged"):
        broker.undo()
    assert text(broker, "a.md") == "- One\n- Two\n- Three\n"


@posix
def test_a_starting_folder_that_was_deleted_is_no_fault(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "gone", {}))
    (tmp_path / "gone").rmdir()
    assert current_folder() == tmp_path


@pytest.mark.parametrize(
    "data",
    [
        b"# Notes\n" + "- Paid Ann Quux\r\n".encode("utf-16-le"),
        b"- a\n" + ("- Paid Ann Quux\r\n" * 20).encode("utf-16-le"),
        b"# Note\n" + "- Paid Ann Quux\r\n".encode("utf-16"),
        "# Café\n".encode() + "- Paid Ann Quux for the café\n".encode("cp1252"),
    ],
    ids=["tail", "long tail", "odd", "cp1252"],
)
def test_a_file_in_two_encodings_is_reported_and_never_written(open_store, data):
    broker = open_store({"MEMORY.md": data, "b.md": "# B\n\n- Not listed\n"}, "claude")
    findings = list(health_findings(broker.view))
    assert ("mixed-encoding", "MEMORY.md") in [(one.rule, one.path) for one in findings]
    broker.apply(repair_all(broker.view, findings))
    with pytest.raises(MemtendError, match="one encoding"):
        add(broker.view, "MEMORY.md", "More")
    found = survey(broker.view, ANN)
    broker.apply(purge(broker.view, found))
    told = receipt(broker, found, broker.view)
    assert told.after.total() == 1 and told.beyond_reach[0].startswith("MEMORY.md holds the name")
    assert (broker.root / "MEMORY.md").read_bytes() == data


def test_a_name_in_the_utf_8_tail_of_a_utf_16_file_is_on_the_receipt(open_store):
    broker = open_store({"a.md": "# Notes\n".encode("utf-16") + b"- Paid Ann Quux\n"})
    assert survey(broker.view, ANN).unedited == ("a.md",)


@pytest.mark.parametrize(
    ("line", "fate"),
    [
        ("Ann Quux scholarship applications close on 1 May", "redact"),
        ("Ann Quux awards close on 1 May", "redact"),
        ("Ann Quux endowed chair is vacant", "redact"),
        ("Ann Quux called about the boiler", "delete"),
        ("Ann Quux is allergic to nuts", "delete"),
        ("Ann Quux: 4 Mill Lane", "delete"),
    ],
)
def test_a_line_goes_unasked_only_if_it_is_surely_about_the_subject(open_store, line, fate):
    (mention,) = survey(open_store({"a.md": f"- {line}\n"}).view, ANN).mentions
    assert mention.fate == fate


def purge_with(broker, decide):
    found = survey(broker.view, ANN)
    mentions = [one._replace(fate=decide(one) or one.fate) for one in found.mentions]
    broker.apply(purge(broker.view, found._replace(mentions=mentions)))


def test_the_row_of_a_kept_file_still_leads_to_it(open_store):
    row = "- [Ida Quux](ida-quux.md) — Mother of Ann Quux\n"
    broker = open_store({"MEMORY.md": row, "ida-quux.md": "# Ida Quux\n\n- Knits\n"}, "claude")
    purge_with(broker, lambda one: one.path == "MEMORY.md" and "redact")
    assert text(broker, "MEMORY.md") == "- [Ida REDACTED](ida-quux.md) — Mother of [REDACTED]\n"


def test_a_kept_line_loses_only_its_link(open_store):
    files = {"a.md": "- Partner is Ann Quux → people/ann-quux.md\n"}
    broker = open_store(files | {"people/ann-quux.md": "# Ann Quux\n"}, "clawic")
    purge_with(broker, lambda one: one.path == "a.md" and "keep")
    assert text(broker, "a.md").startswith("- Partner is Ann Quux\n")


def test_a_title_can_be_removed(open_store):
    broker = open_store({"a.md": "# Lunch with Ann Quux\n\n- Soup\n"})
    purge_with(broker, lambda one: "delete" in one.fates and "delete")
    assert text(broker, "a.md") == "- Soup\n"


@pytest.mark.parametrize("name", ["ADR-007.md", "adr-007-use-postgres.md"])
def test_an_entry_comes_before_those_that_cite_it(open_store, name):
    files = {f"n{n}.md": "# Note on ADR-007\n\n- ADR-007, as ADR-007 says\n" for n in range(30)}
    body = "# Use Postgres\n\n" + "- We weighed several things at length\n" * 30
    assert open_store(files | {name: body}).search("ADR-007")[0].path == name
