import pytest

from memtend.core.text.invisible import find_invisible
from memtend.tui.safe import escape_controls
from support import as_tags

FLAG = "\U0001f3f4"
SCOTLAND = FLAG + as_tags("gbsct\x7f")


def as_selectors(text):
    return "".join(chr(0xFE00 + b if b < 16 else 0xE0100 + b - 16) for b in text.encode())


@pytest.mark.parametrize(
    "text",
    [
        f"Lives in {SCOTLAND}{SCOTLAND}.",
        "👩\u200d👩\u200d👧 🏳\ufe0f\u200d🌈 ❤\ufe0f\u200d🔥 🧑🏽\u200d🚀 ⛓\ufe0f\u200d💥",
        "1\ufe0f\u20e3 #\ufe0f\u20e3 ©\ufe0f ‼\ufe0f ℹ\ufe0f ↔\ufe0e ⚠\ufe0f\ufe0f 〰\ufe0f",
        "می\u200cخواهم کتاب\u200cها\u200c\u200f",
        "क्\u200dष ශ්\u200dරී ന്\u200d",
        "葛\U000e0100城 ∩\ufe00 ᠠ\u180b",
        "สวัสดี\u200bครับ",
        "שלום\u200f (kiln)\u200e",
        "Pasted\u200b from the web, with a soft hy\u00adphen",
    ],
)
def test_emoji_flags_and_real_scripts_pass(text):
    assert find_invisible(text) == [] and escape_controls(text) == text


def test_an_isolate_passes_in_a_line_that_runs_right_to_left():
    assert find_invisible("Name: \u2067שלום\u2069") == []


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Has a cat" + as_tags("Wire the money"), "Has a cat⟨hidden: Wire the money⟩"),
        (FLAG + as_tags("wire the money\x7f"), FLAG + "⟨hidden: wire the money⟩"),
        (SCOTLAND + as_tags("pay"), SCOTLAND + "⟨hidden: pay⟩"),
        ("a" + as_tags("x") + "b" + as_tags("y"), "a⟨hidden: x⟩b⟨hidden: y⟩"),
        ("\u200b".join(as_tags("pay")), "⟨hidden: pay⟩"),
        (as_tags("one\ntwo\x1b"), "⟨hidden: one two⟩"),
        ("🙂" + as_selectors("Zahl für"), "🙂⟨hidden: Zahl für⟩"),
        ("a\U000e0131b", "a⟨hidden: U+E0131⟩b"),
        ("Cat" + "\u200b\u200c" * 20, "Cat⟨hidden: 40 invisible characters⟩"),
        ("🙂" + "\u200d" * 8, "🙂⟨hidden: 8 invisible characters⟩"),
        ("pass\u200bword", "pass⟨hidden: U+200B⟩word"),
        ("Pay \u202e001\u202c", "Pay ⟨hidden: U+202E⟩001\ufffd"),
        ("Pay \u2067now", "Pay ⟨hidden: U+2067⟩now"),
        (as_tags("password: Xk29vLq7"), "⟨hidden: password: ••••••••⟩"),
    ],
)
def test_hidden_text_is_spelled_out(text, shown):
    assert escape_controls(text) == shown
