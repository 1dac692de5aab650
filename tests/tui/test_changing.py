"""Keys in, bytes on disk out."""

import pytest

from support import TODAY, text, tree

ADA, BRUNO, TWIN = "people/ada-quill.md", "people/bruno-tessel.md", "people/b-tessel.md"
INBOX = "inbox/2026-12-14.md"
CLEAR = "ctrl+u"


def test_supersede_keeps_the_old_fact_and_undo_restores_every_byte(user, sample):
    before = tree(sample.root)
    user.go_to("workshop tanner").press("s", CLEAR, "=Workshop is at the mill", "enter")
    facts, history = text(sample, ADA).split("## History")
    assert f"- {TODAY} · stated · Workshop is at the mill\n" in facts
    assert "Tanner" not in facts
    assert f"Workshop is on Tanner's Row   (superseded {TODAY})" in history
    assert user.fact == "Workshop is at the mill"
    assert "u undoes" in user.screen
    after = tree(sample.root)
    user.press("u")
    assert tree(sample.root) == before
    user.press("ctrl+r")
    assert tree(sample.root) == after


@pytest.mark.parametrize(("keys", "day"), [((), "Fridays"), (("space",), "Mondays")])
def test_supersede_mends_the_echoes_that_are_ticked(browse, keys, day):
    note = "---\ndescription: The kiln is fired on {}\n---\n# Kiln\n\n- The kiln is fired on {}\n"
    user = browse({"kiln.md": note.format("Mondays", "Mondays")})
    user.press("l", "s", CLEAR, "=The kiln is fired on Fridays", "enter")
    assert "Said elsewhere" in user.screen
    user.press(*keys, "enter")
    assert text(user.app.broker, "kiln.md").startswith(note.format(day, "Fridays"))


@pytest.mark.parametrize(("shelves", "is_ticked"), [(2, True), (12, False)])
def test_a_paragraph_does_not_take_the_place_of_a_description_unasked(browse, shelves, is_ticked):
    how = ", ".join(f"then shelf {n}" for n in range(shelves))
    note = f"---\ndescription: Fire the kiln slowly\n---\nFire the kiln slowly, {how}\n"
    user = browse({"kiln.md": note}).press("l", "s", CLEAR, f"=Fire the kiln, {how}", "enter")
    assert "kiln.md:2" in user.screen
    assert ("✓" in user.screen) == is_ticked


def test_merge_offers_the_closest_name_and_writes_only_when_told(user, sample):
    before = tree(sample.root)
    user.press("j", "m", "enter")
    assert f"Merge {TWIN} into {BRUNO}" in user.screen
    assert tree(sample.root) == before
    user.press("enter")
    assert "linen slipcases" in text(sample, BRUNO)
    assert text(sample, BRUNO).count("Bindery is at 4 Capstan Yard") == 1
    assert "bruno-tessel.md" in text(sample, TWIN)
    assert f"→ {BRUNO}" in text(sample, "projects/tide-atlas.md")
    user.press("u")
    assert tree(sample.root) == before


def test_merge_of_marked_entries_can_be_swapped_and_edited(user, sample):
    user.press("j", "space", "j", "space", "k", "m", "s", "e", "end", "= Esq", "ctrl+s", "enter")
    assert text(sample, TWIN).startswith("# B. Tessel Esq\n")
    assert "whole of August" in text(sample, TWIN)


def test_an_edited_merge_that_the_guard_refuses_keeps_the_draft(user, sample):
    before = tree(sample.root)
    user.press("j", "m", "enter", "e", "end", "= password: Tr0ub4dor&3", "ctrl+s")
    assert "Not saved" in user.screen
    assert tree(sample.root) == before
    user.press("escape", "ctrl+s", "o", "enter")
    assert "Tr0ub4dor&3" in text(sample, BRUNO) and "linen slipcases" in text(sample, BRUNO)


def test_purge_needs_the_word_and_leaves_no_trace(user, sample):
    before = tree(sample.root)
    user.go_to("corvin blake").press("P", *["enter"] * 5)
    assert "Type the word purge" in user.screen
    assert tree(sample.root) == before
    user.press("=purge", "enter")
    assert "4 before, 0 after" in user.screen
    user.press("enter", "u")
    assert "Corvin" not in user.screen
    files = tree(sample.root)
    assert set(before) - set(files) == {"people/corvin-blake.md"}
    assert not any(b"corvin" in data.lower() for data in files.values())
    assert b"cockled within a month" in files["knowledge/paper-and-damp.md"]


def test_inbox_sort_takes_each_choice_and_undoes_them(user, sample):
    before = tree(sample.root)
    user.press("i").press("f", "=ada q", "enter", "y")
    assert "- 2026-12-14 · stated · Ada Quill is away for the first week" in text(sample, ADA)
    user.press("n", "e", "= twice", "enter")
    assert "boat handling course twice\n" in text(sample, INBOX)
    user.press("c", "=Boat Course", "tab", "=knowledge", "enter")
    assert "2026-12-14 · stated · Pia" in text(sample, "knowledge/boat-course.md")
    user.press("x")
    assert text(sample, INBOX) == before[INBOX].decode().splitlines(keepends=True)[1]
    assert user.done == 3 and "5 of 10" in user.screen
    user.press(*"uuuuu")
    assert tree(sample.root) == before


def test_add_doubt_confirm_retract_and_field(user, sample):
    user.press("a", "=Owns a grey whippet", "enter")
    assert f"- {TODAY} · stated · Owns a grey whippet\n" in text(sample, ADA)
    user.press("l", "d")
    assert sample.view.document(ADA).facts[0].state == "doubted"
    user.press("c")
    assert f"re-checked {TODAY}" in text(sample, ADA)
    user.press("x")
    assert "whippet" not in text(sample, ADA)
    user.press("f", "=keywords=etcher", "enter")
    assert "**Keywords:** etcher\n" in text(sample, ADA)


def test_marked_facts_go_together_in_one_operation(user, sample):
    user.press("l", "j", "space", "space", "x")
    assert "Wants proofs" not in text(sample, ADA)
    assert "£340" not in text(sample, ADA)
    assert len(sample.log()) == 1


def test_move_archive_and_restore(user, sample):
    user.press("r", CLEAR, "=people/ada.md", "enter", "enter")
    assert "| ada.md |" in text(sample, "people/INDEX.md")
    assert user.browser.path == "people/ada.md"
    user.press("A", "enter")
    assert "archive/people/ada.md" in tree(sample.root)
    user.press("A", "enter")
    assert "people/ada.md" in tree(sample.root)


def test_a_fact_moves_into_another_entry(user, sample):
    user.press("l", "j", "r", "enter", "=lettering", "enter", "enter")
    assert "Wants proofs on paper" in text(sample, "knowledge/lettering.md")
    assert "Wants proofs on paper" not in text(sample, ADA)


def test_the_log_shows_a_diff_and_undoes(user, sample):
    before = tree(sample.root)
    user.press("I", "=Order more gum arabic", "enter", "L")
    assert "Order more gum arabic" in text(sample, f"inbox/{TODAY}.md")
    assert "gum arabic" in user.screen
    user.press("u", "enter")
    assert tree(sample.root) == before


@pytest.mark.parametrize("policy", ["confirm", "direct"])
def test_delete_asks_unless_the_policy_is_direct(browse, sample, policy):
    (sample.root / "config.yaml").write_text(f"delete_policy: {policy}\n")
    user = browse(sample).press("space", "space", "X")
    assert (sample.root / ADA).exists() == (policy == "confirm")
    user.press("enter")
    assert not {ADA, TWIN} & set(tree(sample.root))


def test_escape_backs_out_of_every_dialog_and_changes_nothing(user, sample):
    before = tree(sample.root)
    user.press("l")
    for key in [*"asnefmrXPiILT?", "ctrl+p"]:
        assert user.press(key).app.screen is not user.browser, key
        assert user.press("escape").app.screen is user.browser, key
    assert tree(sample.root) == before


def test_the_editor_jumps_to_either_end(browse):
    user = browse({"a.md": "- one\n- two\n- three"})
    user.press("e", "ctrl+end", "=!", "ctrl+home", "=x", "ctrl+s")
    assert text(user.browser.broker, "a.md") == "x- one\n- two\n- three!"
