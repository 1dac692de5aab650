"""Two entries may be about one thing, and one name may be two people's."""

import pytest

from memtend.core.check_context import check_context
from memtend.core.purge.match_sheet import MatchSheet
from memtend.core.purge.namesakes import nicknames_of
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.review.agent_changes import agent_change_findings
from memtend.core.truth.duplicate_entries import duplicate_entries
from support import write


@pytest.mark.parametrize(
    ("path", "second", "is_asked"),
    [
        ("books.md", "# The books\n\n- Write to Una@example.org\n", True),
        ("books.md", "# The books\n\n- Ring +44 7700 900123\n", True),
        ("una-yew-2.md", "# Una Yew\n\n- Sings\n", True),
        ("una-yew-2.md", "# Una Yew\n\n- Is at yew@example.net\n", False),
        ("una-vet.md", "# Una Yew\n\n- Sings\n", False),
        ("books.md", "# The books\n\n- Cost 7700900123.50 on 2026-01-02\n", False),
    ],
)
def test_a_shared_contact_or_a_numbered_name_is_asked_about(open_store, path, second, is_asked):
    first = "# Una Yew\n\n- Is at una@example.org\n- Phone 07700 900123\n"
    broker = open_store({"una-yew.md": first}, "plain")
    broker.history.snapshot()
    write(broker.root, {path: second})
    broker.refresh()
    assert [one.suggests for one in duplicate_entries(broker.view)] == [False] * is_asked
    added = next(one for one in agent_change_findings(check_context(broker)) if one.path == path)
    assert ("m" in [choice.key for choice in added.choices]) == is_asked


@pytest.mark.parametrize(
    ("name", "file"), [("Zorvan Ash", "zorvan-ash.md"), ("Zorvan", "zorvan.md")]
)
def test_a_purge_sets_a_namesake_with_an_entry_apart(open_store, name, file):
    files = {
        file: f"# {name}\n\n- Mends roofs\n",
        "zorvan-birch.md": "# Zorvan Birch\n\n- Zorvan keeps goats\n",
        "log.md": f"# Log\n\n- {name} is late\n- Cheese is from Zorvan Birch\n",
    }
    found = survey(open_store(files, "plain").view, Subject(name))
    taken = {(one.path, one.line) for one in found.mentions if one.fate != "keep"}
    apart = {(one.path, one.line) for one in found.mentions if one.namesake}
    assert taken == {(file, None), ("log.md", 3)}
    assert {("zorvan-birch.md", 3), ("log.md", 4)} <= apart
    assert "Someone else: Zorvan Birch" in [row.text for row in MatchSheet(found).sheet.rows]


def test_nicknames_are_aliases_and_keywords_that_begin_like_the_name(open_store):
    entry = "---\naliases: [Red]\ntags: [Tobias, Toby, Roofs, tobacco]\n---\n# Tobias Ash\n"
    card = open_store({"tobias-ash.md": entry}, "plain").view.card("tobias-ash.md")
    assert nicknames_of(card) == ["Red", "Toby"]
