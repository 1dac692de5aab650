"""What counts as being about the subject, and what is only offered."""

import pytest

from memtend.core.purge.choices import choose_places
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from support import tree


@pytest.fixture
def purged(open_store):
    """Purge Zed Quux, and give the notes that are left. `offered` has the places offered whole."""

    def run(files, also=()):
        broker = open_store(files)
        found = survey(broker.view, Subject("Zed Quux"))
        run.offered = [(one.path, one.line) for one in found.mentions if one.form == "whole"]
        broker.apply(purge(broker.view, choose_places(found, also=also), b"k" * 32))
        left = tree(broker.root)
        run.all_text = b"".join(left.values()).decode()
        return {path: data.decode() for path, data in left.items() if path in files}

    return run


@pytest.mark.parametrize(
    "line",
    [
        "- Zed Quux's wife Amy is allergic to nuts",
        "- Zed Quux’s old team\n  - Amy Vale: lead",
        "- Zed Quux (chair), Bo Li, Amy Vale",
        "- Zed Quux with Bo Li own it",
        "- Zed Quux は医者。ボイラーは壊れた。",
        "1. Zed Quux signs\n2. Amy pays",
    ],
)
def test_a_line_that_is_about_more_than_the_subject_is_redacted(purged, line):
    assert purged({"a.md": f"{line}\n"})["a.md"] == line.replace("Zed Quux", "[REDACTED]") + "\n"


@pytest.mark.parametrize("line", ["- Zed Quux's phone is 555 0100", "- Zed Quux (the vet) rang"])
def test_a_line_about_the_subject_alone_goes(purged, line):
    assert purged({"a.md": f"- Milk\n{line}\n"})["a.md"] == "- Milk\n"


@pytest.mark.parametrize("path", ["2026-01-03.md", "meeting.md"])
def test_a_note_that_only_opens_with_the_name_keeps_its_other_topics(purged, path):
    left = purged({path: "# Zed Quux\n- rang\n## Shopping\n- milk\n"})
    assert left[path].endswith("## Shopping\n- milk\n") and "Zed" not in left[path]
    assert (path, None) in purged.offered


@pytest.mark.parametrize(
    ("path", "note"),
    [
        ("Zed Quux.md", "# Health\n- gout\n# Work\n- plumber\n"),
        ("user_zed.md", "# Zed Quux\n## Health\n- gout\n"),
        ("plumber.md", "# Zed Quux\n## Facts\n- gout\n## History\n- fine\n"),
    ],
)
def test_the_subjects_own_file_goes_whatever_its_headings(purged, path, note):
    assert purged({path: note}) == {} and "gout" not in purged.all_text


@pytest.mark.parametrize(
    ("note", "line"),
    [
        ("**Zed Quux**\n- has gout\n\n## Shopping\n- milk\n", 1),
        ("Zed Quux:\n- has gout\n\nBuy milk.\n", 1),
        ("> [!info] Zed Quux\n> has gout\n\nBuy milk.\n", 1),
        ("- milk[^2]\n- Zed Quux is away[^1]\n\n[^1]: has gout\n[^2]: oat\n", 4),
        ("- milk, says [Zed Quux][z]\n\n[z]: https://gout.example\n", 3),
    ],
)
@pytest.mark.parametrize("is_taken", [False, True])
def test_what_hangs_on_the_name_is_offered(purged, note, line, is_taken):
    left = purged({"a.md": note}, also=[f"a.md:{line}"] if is_taken else [])["a.md"]
    assert purged.offered == [("a.md", line)]
    assert "milk" in left and "Zed" not in left and ("gout" in left) != is_taken


def test_a_page_in_the_subjects_namespace_is_offered(purged):
    purged({"logseq/config.edn": "{}", "pages/Zed Quux___Health.md": "- gout\n"})
    assert purged.offered == [("pages/Zed Quux___Health.md", None)]


def test_a_link_in_frontmatter_stays_a_link(purged):
    left = purged({"a.md": '---\nauthor: "[[Zed Quux]]"\n---\n- A book\n'})
    assert 'author: "[[redacted]]"' in left["a.md"]
