from hypothesis import given
from hypothesis import strategies as st

from memtend.core.text.diff import hunks, merge_lines, patched
from memtend.core.text.encoding import merge_text

lines = st.lists(st.sampled_from(["a", "b", "c", ""]), max_size=8)
steps = st.lists(st.sampled_from(["keep", "keep", "drop", "change", "add"]), min_size=6, max_size=6)
BASE = list("abcdef")


def changed(steps, who):
    made = (
        {"keep": [line], "drop": [], "change": [who + line], "add": [line, who + line]}[step]
        for line, step in zip(BASE, steps, strict=True)
    )
    return [line for part in made for line in part]


@given(lines, lines)
def test_a_change_on_one_side_or_the_same_on_both_is_the_result(base, new):
    assert patched(base, hunks(base, new)) == new
    for sides in ((new, base), (base, new), (new, new)):
        assert merge_lines(base, *sides) == (new, True)


@given(steps, steps)
def test_what_either_side_wrote_survives(our_steps, their_steps):
    ours, theirs = changed(our_steps, "our "), changed(their_steps, "their ")

    merged, clean = merge_lines(BASE, ours, theirs)

    assert {*ours, *theirs} - {*BASE} <= {*merged}
    assert clean == ("=======" not in merged)
    if clean:
        assert [x for x in merged if x in BASE] == [x for x in BASE if x in ours and x in theirs]


def test_both_appends_survive_with_theirs_first():
    assert merge_text("a\n", "a\nours\n", "a\ntheirs") == ("a\ntheirs\nours", True)


def test_a_clash_shows_both_sides():
    text, clean = merge_text("a\n", "ours\n", "theirs\n")
    assert (text, clean) == ("<<<<<<< yours\nours\n=======\ntheirs\n>>>>>>> on disk\n", False)


def test_our_updated_date_gives_way_to_theirs():
    base, ours, theirs = (f"**Updated:** 2026-01-0{day}\n" for day in "123")
    assert merge_text(base, ours, theirs) == (theirs, True)
