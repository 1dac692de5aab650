import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line
from memtend.core.text.names import one_line

PIECES = [
    *("\n", "\r", "|", "---", "--", "## ", "- ", "* ", "1. ", "```", "~~~", "<!--", "\\"),
    *(" ", "word", "Keywords: ", "·", ":", "*", "_", "(", "é", "> ", "[", "2"),
]
texts = (st.text(max_size=10) | st.lists(st.sampled_from(PIECES), max_size=5).map("".join)).filter(
    lambda text: text.strip().strip(" |") and one_line(text).strip(" |")
)


def facts_of(*lines):
    return Document("x.md", "\n".join(["# Kiln", "", "## Facts", *lines, ""]).encode()).facts


@given(texts, st.sampled_from([(None, None), ("2026-03-02", None), ("2026-03-02", "stated")]))
@example("--", (None, None))
@example("\\*", (None, None))
@example("\\\\host\\share", ("2026-03-02", "stated"))
def test_a_written_fact_reads_back_as_one_fact(text, stamp):
    before, fact, after = facts_of("- before", fact_line(text, *stamp), "- after")
    assert (fact.text, fact.date, fact.source) == (one_line(text), *stamp)
    assert (before.text, after.text) == ("before", "after")


@given(texts)
@example("1. first")
def test_a_written_paragraph_reads_back_as_one_fact(text):
    text = text.replace("Keywords", "Glaze")
    facts = facts_of("", fact_line(text, None, None, ""), "", "After")
    assert [fact.text for fact in facts] == [one_line(text), "After"]


@pytest.mark.parametrize(
    ("note", "state", "notes"),
    [
        ("   (superseded 2026-04-01)", "superseded", {"superseded": "2026-04-01"}),
        (" · stale 2026-04-01", "doubted", {"stale": "2026-04-01"}),
        (" (re-checked 1 April 2026)", "current", {"rechecked": "2026-04-01"}),
        (" (confidence 0.7)", "current", {"confidence": "0.7"}),
    ],
)
def test_notes_are_not_part_of_the_statement(note, state, notes):
    (fact,) = facts_of(f"- 2026-03-02 · stated · Fires on Monday{note}")
    assert (fact.text, fact.state, fact.notes) == ("Fires on Monday", state, notes)


@pytest.mark.parametrize(
    "text", ["The bread went stale", "2026-03-02 was a wet day", "1.2.2026.4 is the build"]
)
def test_ordinary_words_are_neither_stamp_nor_note(text):
    (fact,) = facts_of(f"- {text}")
    assert (fact.text, fact.state, fact.date, fact.problem) == (text, "current", None, None)


DAYS = st.sampled_from(["2026-03-02", "2026-02-30", "٢٠٢٦-٠٣-٠٢"])
WORDS = [*PIECES[2:], "Stale 2026-04-01", "(confidence 0.7)", ")", "\xa0", "\t", "stated"]


@given(DAYS, st.lists(st.sampled_from(WORDS), max_size=4).map("".join), st.none() | DAYS)
def test_the_usual_line_reads_as_it_does_with_another_bullet(day, words, until):
    line = f"{day} · observed · Fires{words}" + (f"   (superseded {until})" if until else "")
    (usual,), (other,) = facts_of(f"- {line}"), facts_of(f"* {line}")
    assert usual._replace(lead="* ") == other
