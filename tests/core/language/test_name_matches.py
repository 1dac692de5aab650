"""The form of each match, and that a tombstone blocks exactly the certain ones."""

import pytest

from memtend.core.language.name import Name
from memtend.core.language.name_matches import find_matches
from memtend.core.layouts.shared.tombstones import Tombstone, find_blocked, fingerprint_name

CASES = [
    ("ann@example.org", "Write to <ANN@example.org>.", "name"),
    ("ann@example.org", "mailto:ann@example.org", "name"),
    ("ann@example.org", "mary.ann@example.org", "longer"),
    ("ann@example.org", "jo+ann@example.org", "longer"),
    ("ann@example.org", "joann@example.org", "longer"),
    ("ann@example.org", "ann@example.org.uk", "longer"),
    ("ann@example.org", "bo@example.org", None),
    ("Ann Lee", "Mary-Ann Lee-Smith", "longer"),
    ("Ann Lee", "Ann Lee-Smith rang", "longer"),
    ("Ann Lee", "Mary Ann Lee rang", "longer"),
    ("Ann Lee", "We met Ann Lee Smith", "longer"),
    ("Ann Lee", "[[mary-ann-lee]]", "longer"),
    ("Ann Lee", "people/ann-lee-smith.md", "longer"),
    ("Ann Lee", "ann.lee@example.org", "longer"),
    ("Ann Lee", "Notified Ann Lee", "name"),
    ("Ann Lee", "Saw Dr Ann Lee Monday", "name"),
    ("Ann Lee", "An Ann Lee-approved plan", "name"),
    ("Ann Lee", "2026-01-02-call-with-ann-lee.md", "name"),
    ("Ann Lee", "See /u/Ann%20Lee", "name"),
    ("Ann Lee", "AnnLee", "joined"),
    ("Ann Lee", "get_ann_lee_report()", "joined"),
    ("Ann Lee", "Ann waved", "part"),
    ("Al Ready", "It is already late", "joined"),
    ("Bill May", "The bill may rise", "word"),
    ("Bill May", "Bill May rang", "name"),
    ("Will", "The boiler will be serviced", "word"),
    ("Will", "- 2026-01-03 · stated · Will be serviced", "word"),
    ("Will", "It leaks. Will it last?", "word"),
    ("Will", "It WILL last", "word"),
    ("will", "It will last", "word"),
    ("Will", "He is willing", None),
    ("Will", "Lunch with **Will** today", "name"),
    ("Will", "Ask Mr. Will", "name"),
    ("Will", "# Will", "name"),
    ("May", "Serviced in May", "word"),
    ("May", "Lunch with May", "name"),
    ("Quillon", "Quillon rang", "name"),
    ("Quillon", "ask quillon", "name"),
    ("Quillon", "QUILLON's key", "name"),
    ("Quillon", "The Quillon IDs", "name"),
    ("Quillon", "Call Quillon.Config", "longer"),
    ("Zed", "See ZED_HOME.", "joined"),
    ("Zed", "It was analyzed", None),
    ("MD", "notes.md, *.md and README.MD", None),
    ("MD", "Ask the MD", "name"),
    ("MD", "```md", "word"),
    ("Markdown", "a.markdown", None),
    ("+442079460958", "Ring +44 20 7946 0958.", "name"),
    ("+44 20 7946 0958", "tel:+442079460958", "name"),
    ("555-010-4477", "(555) 010.4477", "name"),
    ("+442079460958", "020 7946 0958", "part"),
    ("5550104477", "Order 955501044771", "longer"),
    ("Иван Петров", "Звонил ИВАН ПЕТРОВ", "name"),
    ("Иван Петров", "Письмо Ивану Петрову", "inflected"),
    ("Анна Орлова", "с Анной Орловой", "inflected"),
    ("Jan Kowalski", "dla Jana Kowalskiego", "inflected"),
    ("王明", "王明华是房东", "unspaced"),
    ("김민수", "김민수는 왔다", "unspaced"),
    ("민수", "김민수는 왔다", "longer"),
    ("Quillon", "Quillon에게", "unspaced"),
]


@pytest.mark.parametrize(("name", "text", "form"), CASES)
def test_form(name, text, form):
    assert [match.form for match in find_matches(text, [Name(name)])] == ([form] if form else [])


@pytest.mark.parametrize(("name", "text", "form"), CASES)
def test_a_tombstone_blocks_only_what_is_certain(name, text, form):
    stone = Tombstone("Subject", [fingerprint_name(b"key", Name(name))], True, 0, 0)
    assert any(find_blocked(b"key", [stone], text)) == (form in ("name", "unspaced"))
