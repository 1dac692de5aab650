"""What a purge finds, what it records, and what its receipt admits."""

import os
import shutil
import subprocess
from itertools import count

import pytest
from purging import errors, forget, listed, traces

from memtend.core import Broker, add, delete
from memtend.core.guard import GuardRefusal
from memtend.core.purge import receipt as purge_receipt
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.storage import disk
from support import TODAY, text, tree, write

LOG, STONES = "audits/gdpr-purges.md", "privacy/tombstones.md"


@pytest.mark.parametrize(
    ("name", "old", "left"),
    [
        ("Ann Lee", "See /u/Ann%20Lee?x", "See /u/REDACTED?x"),
        ("Ann Lee", "q=%22Ann+Lee%22", "q=%22[REDACTED]%22"),
        ("Ann Lee", "By Ann&nbsp;Lee.", "By [REDACTED]."),
        ("Ann Lee", r'"x\nAnn Lee\tAnn\nLee"', r'"x\n[REDACTED]\t[REDACTED]"'),
        ("Ann Lee", "By **Ann** Lee.", "By **[REDACTED]."),
        ("Ann Lee", "By _Ann Lee_.", "By _[REDACTED]_."),
        ("Ann Lee", "Ann, Lee and Bo", "Ann, Lee and Bo"),
        ("José Núñez", r"By Jos\u00e9 N&uacute;&#241;ez.", "By [REDACTED]."),
        ("Jose Nunez", "By JOSÉ NÚÑEZ.", "By [REDACTED]."),
        ("Una O'Hare", "Una O’Hare, una-ohare.", "[REDACTED], [REDACTED]."),
        ("Una O'Hare", r"By Una O\'Hare.", "By [REDACTED]."),
        ("quirk.example", "At https://www.quirk.example now", "At https://www.[REDACTED] now"),
        ("王小明", "昨天和王小明吃饭", "昨天和[REDACTED]吃饭"),
        ("王小明", "昨天和王小\n明吃饭", "昨天和[REDACTED]\n吃饭"),
        ("山田 太郎", "山田太郎さんと", "[REDACTED]さんと"),
        ("山田太郎", "山田 太郎さんと", "[REDACTED]さんと"),
        ("김민수", "김민수는 왔다", "[REDACTED]는 왔다"),
        ("김민수", "김민숙은 왔다", "김민숙은 왔다"),
        ("𠮷田花", r"By \ud842\udfb7\u7530\u82b1.", "By [REDACTED]."),
    ],
)
def test_spellings(open_store, name, old, left):
    broker = open_store({"a.md": f"{old}\n"})
    assert forget(broker, name).ours == 0
    assert text(broker, "a.md") == f"{left}\n"


def test_a_short_name_is_found_beside_a_longer_alias(open_store):
    broker = open_store({"a.md": "Bo Li rows.\n"})
    forget(broker, "Bo Li", "Robert")
    assert text(broker, "a.md") == "[REDACTED] rows.\n"


def test_a_keyword_that_is_everywhere_is_no_possible_match(open_store):
    files = {f"{n}.md": "At work.\n" for n in range(60)}
    broker = open_store(files | {"ann-lee.md": "# Ann Lee\n\n**Keywords:** work\n"})
    assert survey(broker.view, Subject("Ann Lee")).total(certain=False) == 0


def test_possible_matches_stay_and_are_counted(open_store):
    own = "# Ann Lee\n\n**Keywords:** oboist\n"
    others = "Joann Leeds called.\n\nOpen AnnLeeReport_v2.\n\nAnn waved.\n\nThe oboist left.\n"
    broker = open_store({"ann-lee.md": own, "a.md": others})
    receipt = forget(broker, "Ann Lee")
    assert text(broker, "a.md") == others
    assert receipt.tally() == "Matches: 1 before, 0 after, 4 possible."


def test_a_file_name_that_may_be_theirs_is_redacted_only_if_ticked(open_store):
    broker = open_store({"AnnLeeReport.md": "Soup.\n"})
    found = survey(broker.view, Subject("Ann Lee"))
    assert purge(broker.view, found).changes == ()
    found.mentions[0] = found.mentions[0]._replace(fate="redact")
    broker.apply(purge(broker.view, found))
    assert tree(broker.root) == {"redactedReport.md": b"Soup.\n"}


def test_a_mention_that_is_kept_is_admitted(open_store):
    broker = open_store({"a.md": "José Núñez rows.\n", "b.md": "José Núñez sails.\n"})
    found = survey(broker.view, Subject("José Núñez"))
    found.mentions[0] = found.mentions[0]._replace(fate="keep")
    broker.apply(purge(broker.view, found, b"key"))
    receipt = purge_receipt.receipt(broker, found, broker.view)
    assert receipt.after.total() == 1
    assert "where the store still does" in receipt.verdict()
    [entry] = listed(broker, LOG)
    assert (entry["override_used"], entry["proof"]["grep_count_after"]) == (True, 1)


def test_a_conflict_copy_that_arrives_later_is_flagged(open_store):
    broker = open_store({"ann-lee.md": "Tall.\n"})
    forget(broker, "Ann Lee")
    write(broker.root, {(copy := "ann-lee (conflicted copy 2026-07-10).md"): "Tall.\n"})
    broker.refresh()
    assert ("purged-subject", copy) in errors(broker)


def test_a_second_subject_goes_from_the_paths_that_the_first_purge_logged(open_store, home):
    broker = open_store({"bo-chen/notes.md": "Met Ann Lee.\n"})
    forget(broker, "Ann Lee")
    assert "bo-chen" in text(broker, LOG)
    forget(broker, "Bo Chen")
    assert traces([broker.root, home], "chen", "ann lee") == []
    assert [entry["purge_id"] for entry in listed(broker, LOG)] == [f"{TODAY}-001", f"{TODAY}-002"]
    assert len(listed(broker, STONES)) == 2


@pytest.mark.parametrize("name", ["Seal", "Fingerprint", "Archive", "True"])
def test_a_subject_called_like_a_field_leaves_the_records_whole(open_store, name):
    broker = open_store({"a.md": f"Met Ann Lee and {name}.\n"})
    forget(broker, "Ann Lee")
    first = listed(broker, LOG) + listed(broker, STONES)
    assert forget(broker, name).after.total() == 0
    assert listed(broker, LOG)[:1] + listed(broker, STONES)[:1] == first
    with pytest.raises(GuardRefusal):
        broker.apply(add(broker.view, "a", "Ann Lee is back"))


@pytest.mark.parametrize("vanished", [False, True])
def test_our_data_for_another_store_is_found_and_erased(open_store, tmp_path, home, vanished):
    files = {"jose-nunez.md": "# José Núñez\n\n- A marmoset\n", "b.md": "- Bells\n"}
    with Broker.open(root := write(tmp_path / "other", files)) as other:
        other.apply(add(other.view, "b", "Ropes"))
        other.history.snapshot()
        other.search("marmoset")
        other.apply(delete(other.view, "jose-nunez"))
    if vanished:
        shutil.rmtree(root)
    broker, subject = open_store({"a.md": "José Núñez\n"}), Subject("José Núñez")
    assert str(root) in forget(broker, subject.name).beyond_reach[0]
    [trace] = purge_receipt.traces(broker, subject)
    assert ("has gone" in str(trace)) == vanished
    purge_receipt.erase_trace(broker, trace, subject)
    assert traces([home], "nunez", "núñez", "marmoset") == []
    assert root.exists() != vanished
    if not vanished:
        open_store(root).undo()
        assert tree(root) == {"b.md": b"- Bells\n"}


def test_the_cache_of_a_store_that_was_only_read_is_found(open_store, tmp_path, home):
    Broker.open(write(tmp_path / "other", {"b.md": "José Núñez rows.\n"})).close()
    broker, subject = open_store({}), Subject("Jose Nunez")
    [trace] = purge_receipt.traces(broker, subject)
    purge_receipt.erase_trace(broker, trace, subject)
    assert traces([home], "núñez") == []


@pytest.mark.skipif(not shutil.which("git"), reason="It needs git.")
def test_the_commits_that_hold_the_name_are_counted(open_store):
    broker = open_store({})
    git = ["git", "-C", broker.root, "-c", "user.name=T", "-c", "user.email=t@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    for path, content in [("a.md", "ANN LEE\n"), ("b.md", "Bells\n"), ("ann-lee.md", "Tall\n")]:
        write(broker.root, {path: content})
        subprocess.run([*git, "add", "."], check=True)
        subprocess.run([*git, "commit", "-qm", "Notes"], check=True)
    broker.refresh()
    assert "in 2 commits" in forget(broker, "Ann Lee").beyond_reach[0]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs fork.")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_crash_leaves_the_snapshots_whole_or_clean(tmp_path, home):
    files = {"ann-lee.md": "- A marmoset\n", "b.md": "Met Ann Lee.\n"}
    root, outcomes = tmp_path / "store", set()

    def crashing(real, calls, number):
        return lambda *args: os._exit(9) if next(calls) == number else real(*args)

    for number in count():
        for folder in (root, home):
            shutil.rmtree(folder, ignore_errors=True)
        with Broker.open(write(root, files)) as broker:
            broker.history.snapshot()
        if not (child := os.fork()):
            try:
                calls = count()
                for name in ("replace", "remove"):
                    setattr(disk, name, crashing(getattr(disk, name), calls, number))
                forget(Broker.open(root), "Ann Lee")
            finally:
                os._exit(0)
        crashed = os.waitpid(child, 0)[1]
        with Broker.open(root) as broker:
            outcomes.add(purged := not (root / "ann-lee.md").exists())
            if purged:
                assert traces([root, home], "ann lee", "ann-lee", "marmoset") == []
                assert len(listed(broker, STONES)) == 1
            else:
                assert tree(root) == {path: body.encode() for path, body in files.items()}
            assert broker.history.changes() == []
        if not crashed:
            break
    assert outcomes == {False, True}
