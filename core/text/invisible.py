"""Characters that an agent reads and a person cannot see.

Emoji, flags and many scripts need a few such characters. Those pass: they stand alone or in pairs,
straight after a character that they shape, and have no room for a message.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import Literal, NamedTuple

from memtend.core.text.patterns import pattern

Kind = Literal["message", "zero-width", "direction"]

_TAGS = "\U000e0000-\U000e007f"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_DIRECTIONS = "\u202a-\u202e\u2066-\u2069"
# Joiners, marks of direction, emoji styles, and the selectors of Mongolian.
_SHAPERS = "\u034f\u061c\u180b-\u180f\u200c-\u200f\ufe0e\ufe0f"
_BLANKS = (
    "\u00ad\u115f\u1160\u17b4\u17b5\u200b\u2060-\u2065\u206a-\u206f\u3164\ufeff\uffa0"
    "\ufff9-\ufffb\U0001d173-\U0001d17a"
)
_RUN = pattern(f"[{_TAGS}{_SELECTORS}{_DIRECTIONS}{_SHAPERS}{_BLANKS}]+")
_TAG, _SELECTOR = pattern(f"[{_TAGS}]"), pattern(f"[{_SELECTORS}]")
_DIRECTION = pattern(f"[{_DIRECTIONS}]")
_FEW_SHAPERS = pattern(f"[{_SHAPERS}\u200b]{{1,3}}")
_RIGHT_TO_LEFT = pattern("[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_BLACK_FLAG = "\U0001f3f4"
# What follows it in the flag of a region, such as `gbsct`: tag letters, and the cancel tag.
_REGION = pattern(
    "[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,3}\U000e007f\ufe0f?"
)
_FIRST_SHAPED = "\u0590"  # Latin, Greek and Cyrillic come before it, and need no joiners.
_MOST_NAMED = 2  # A longer run is counted, and its characters are not named.


class Invisible(NamedTuple):
    """A run of invisible characters. `reading` is what they spell, or else what they are."""

    kind: Kind
    start: int
    end: int
    reading: str


def find_invisible(text: str) -> list[Invisible]:
    """Find the runs of invisible characters that no emoji or script accounts for."""
    if text.isascii():
        return []
    found = []
    has_right_to_left = bool(_RIGHT_TO_LEFT.search(text))
    for run in _RUN.finditer(text):
        start, end = run.span()
        if text[start - 1 : start] == _BLACK_FLAG and (region := _REGION.match(text, start)):
            start = region.end()
        chars = text[start:end]
        kind = _kind_of(chars, text[start - 1 : start], text[end : end + 1], has_right_to_left)
        if kind:
            found.append(Invisible(kind, start, end, _spelled(chars) or _named(chars)))
    return found


def replace_invisible(text: str, replacement: Callable[[Invisible], str]) -> str:
    """Replace each run that `find_invisible` finds."""
    pieces, done = [], 0
    for run in find_invisible(text):
        pieces += [text[done : run.start], replacement(run)]
        done = run.end
    return "".join([*pieces, text[done:]])


def _kind_of(chars: str, before: str, after: str, has_right_to_left: bool) -> Kind | None:
    """Judge one run by its neighbours. None means that it is harmless."""
    if not chars:
        return None
    if _spelled(chars):
        return "message"
    if re.search("[\u202d\u202e]", chars):  # An override draws even Latin letters backwards.
        return "direction"
    if re.search("[\u202b\u2067]", chars) and not has_right_to_left:
        return "direction"
    rest = _DIRECTION.sub("", chars)
    if len(chars) <= 4 and (not rest or _is_needed(rest, before, after)):
        return None
    return "zero-width"


def _is_needed(chars: str, before: str, after: str) -> bool:
    """Whether ordinary writing has these characters between these two."""
    if _TAG.search(chars):
        return False
    if _FEW_SHAPERS.fullmatch(chars) and (_can_be_shaped(before) or _can_be_shaped(after)):
        return True
    if len(chars) > 1:
        return False
    if _SELECTOR.match(chars):
        is_emoji_style = chars in "\ufe0e\ufe0f" and not before.isalpha()
        return is_emoji_style or _can_be_shaped(before)
    # Pasted text often has a stray one. Inside a word, it hides the word from every search.
    splits_a_word = all(char.isascii() and char.isalpha() for char in (before, after))
    return chars == "\u00ad" or not splits_a_word


def _can_be_shaped(char: str) -> bool:
    return char >= _FIRST_SHAPED and unicodedata.category(char)[0] not in "PZ"


def _spelled(chars: str) -> str:
    """Decode a run. A tag stands for an ASCII character, and a selector for a byte."""
    codes = [ord(tag) - 0xE0000 for tag in _TAG.findall(chars)]
    tagged = "".join(chr(code) for code in codes if 0x20 <= code < 0x7F or code == 0x0A)
    selectors = _SELECTOR.findall(chars)
    data = bytes(ord(one) - (0xFE00 if one <= "\ufe0f" else 0xE0100 - 16) for one in selectors)
    selected = data.decode(errors="ignore") if len(data) > 1 else ""
    return tagged + "".join(filter(str.isprintable, selected))


def _named(chars: str) -> str:
    if len(chars) > _MOST_NAMED:
        return f"{len(chars):,} invisible characters"
    return " ".join(f"U+{ord(char):04X}" for char in chars)
