"""The one classifier: where a text holds a name, in what form, and so how certainly.

A purge's search, its eraser, its receipt and the guard all ask `find_matches`. It looks only at
the text and the Name, so they cannot disagree.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from memtend.core.language.flat_text import flatten, flatten_with_offsets, is_mark, unescape
from memtend.core.language.name import Name
from memtend.core.language.word_lists import CALENDAR, FIRST_OF_TWO_NAMES, NO_PART_OF_A_NAME, TITLES
from memtend.core.text.names import CJK, fold
from memtend.core.text.patterns import pattern

Span = tuple[int, int]
Form = Literal[
    "name", "unspaced", "whole", "longer", "word", "joined", "inflected", "part", "keyword", "other"
]
# In the order in which they are shown. The ids are in the JSON of `purge`.
FORM_LABELS: dict[Form, str] = {
    "name": "The name",
    "unspaced": "In a script without word edges",
    "whole": "A section or file that may be all theirs",
    "longer": "Inside a longer name or address",
    "word": "An ordinary word, or in another case",
    "joined": "Run together, or in an identifier",
    "inflected": "With another ending",
    "part": "A part of the name",
    "keyword": "A keyword of their entry",
    "other": "In a file that is not memory",
}
CERTAIN_FORMS = ("name", "unspaced")

_REACH = 80  # How many characters on each side of a match are looked at.
_UNSPACED = pattern(f"[{CJK}]")
_HANGUL = pattern(r"[\u1100-\u11ff\uac00-\ud7af]")
_LONG_EXTENSIONS = ("markdown", "memory", "canvas", "jsonl", "sqlite")
_NOTE_SUFFIX = pattern(r"\.(md|markdown|memory|refs)\b", re.IGNORECASE)
_REST_OF_NOTE_NAME = pattern(r"[\w-]*(\.(md|markdown|memory|refs)\b|\]\]|/|\||#)", re.IGNORECASE)
_BEFORE_A_DATE = pattern(
    r"(\d(st|nd|rd|th)?|\b(in|of|on|by|since|until|from|last|next|this|every|early|late|mid))[ -]$",
    re.IGNORECASE,
)


class Match(NamedTuple):
    span: Span
    form: Form

    @property
    def certain(self) -> bool:
        return self.form in CERTAIN_FORMS


class _Place(NamedTuple):
    """A match as it is written, between the nearest text of its line."""

    before: str
    text: str
    after: str


def find_matches(text: str, names: Sequence[Name], keywords: Sequence[str] = ()) -> list[Match]:
    """Find and classify each match, in order. None overlap. `keywords` are flat."""
    if not may_match(flatten(text), names, keywords):
        return []
    flat, offsets = flatten_with_offsets(text)
    matches: list[Match] = []
    taken = bytearray(len(flat))
    for found, name, guess in _find_candidates(flat, names, keywords):
        start, end = found.span()
        if any(taken[start:end]):
            continue
        span = offsets[start], offsets[end]
        place = _read_place(text, span)
        if _is_extension(place):
            continue
        if name and guess == "name":
            form = _classify_name(found, name, place)
        else:
            form = guess if _is_worth_showing(name, place) else None
        if form:
            taken[start:end] = b"\1" * (end - start)
            matches.append(Match(span, form))
    return sorted(matches)


def may_match(flat: str, names: Sequence[Name], keywords: Sequence[str] = ()) -> bool:
    """Tell quickly whether `find_matches` is worth its time, from the flat text."""
    return any(_find_candidates(flat, names, keywords))


def has_word(flat: str, word: str) -> bool:
    """Tell whether a flat text has this word, other than inside a longer one."""
    return word in flat and any(map(_has_edges, re.finditer(re.escape(word), flat)))


def _find_candidates(
    flat: str, names: Sequence[Name], keywords: Sequence[str]
) -> Iterator[tuple[re.Match[str], Name | None, Form]]:
    """Yield what may be a match, the best claims first."""
    present = [name for name in names if any(clue in flat for clue in name.clues)]
    present.sort(key=lambda name: -len(name.letters))
    for name in present:
        yield from ((found, name, "name") for found in name.loose.finditer(flat))
    for name in present:
        guesses: dict[Form, re.Pattern[str] | None] = {
            "inflected": name.inflected,
            "part": name.parts,
        }
        for form, spelling in guesses.items():
            if spelling is None:
                continue
            for found in spelling.finditer(flat):
                if name.is_phone or _has_edges(found):
                    yield found, name, form
    for keyword in keywords:
        if keyword in flat:
            for found in filter(_has_edges, re.finditer(re.escape(keyword), flat)):
                yield found, None, "keyword"


def _is_worth_showing(name: Name | None, place: _Place) -> bool:
    """Leave out a guess such as “willing” for Will."""
    is_one_ordinary_word = name is not None and name.ordinary and len(name.words) == 1
    return not is_one_ordinary_word or place.text.istitle()


def _classify_name(found: re.Match[str], name: Name, place: _Place) -> Form | None:
    """Give the form of a place that has all the name's letters, or None if that is mere chance."""
    if not _has_edges(found):
        return _classify_inside_word(name, place)
    if name.is_phone:
        return "longer" if _is_in_longer_number(place) else "name"
    if not name.spelled.fullmatch(found[0]):
        return "joined"
    if _HANGUL.match(place.text) and _HANGUL.match(place.before[-1:]):
        return "longer"  # Korean puts particles after a name, but a space before it.
    if _is_in_address(place):
        return "longer"
    if form := _classify_compound(name, place):
        return form
    if name.ordinary and not _is_written_as_name(name, place):
        return "word"
    if _has_name_beside(place):
        return "longer"
    if name.is_unspaced or _UNSPACED.search(place.before[-1:] + place.after[:1]):
        return "unspaced"
    return "name"


def _classify_inside_word(name: Name, place: _Place) -> Form | None:
    before, text, after = place
    if name.is_phone or name.is_unspaced:
        return "longer"
    starts_word = not before[-1:].isalnum()
    starts_hump = starts_word or (text[0].isupper() and not before[-1].isupper())
    ends_hump = not after[:1].isalpha() or (after[0].isupper() and not text[-1].isupper())
    if starts_hump and ends_hump:
        return "joined"
    if starts_word and re.match(r"[^\W\d_]{1,3}\b", after):
        return None  # It is found again, with its ending.
    is_chance = name.ordinary or len(name.letters) < 5  # As Zed is in “analyzed”.
    return None if is_chance else "longer"


def _is_extension(place: _Place) -> bool:
    before, text, after = place
    if not before.endswith(".") or before.endswith("..") or after.startswith("@"):
        return False
    is_short = len(text) <= 4 and text.isascii() and not text.istitle()
    return is_short or text.lower() in _LONG_EXTENSIONS


def _is_in_longer_number(place: _Place) -> bool:
    has_more_before = place.text[0].isdigit() and re.search(r"(\d[.-]|\+\d+\)? )$", place.before)
    return bool(has_more_before or re.match(r"[.-]\d", place.after))


def _is_in_address(place: _Place) -> bool:
    """Tell whether it is a piece of a mail address, a host or a dotted name."""
    before = place.before.removesuffix("www.")
    if re.search(r"[a-zA-Z0-9][.@]$", before) and not place.text.istitle():
        return True
    if "@" in place.text and re.search(r"\w[-+._']$", before):
        return True
    if re.match(r"[\w.+-]*@\w", place.after, re.ASCII):
        return True
    return bool(re.match(r"\.[a-zA-Z0-9]", place.after)) and not _NOTE_SUFFIX.match(place.after)


def _classify_compound(name: Name, place: _Place) -> Form | None:
    """Give the form of a name that a hyphen or an underscore ties to another word."""
    left = re.search(r"([^\W_]+)([-‐_]|__)$", place.before)
    right = re.match(r"([-‐_]|__)([^\W_]+)", place.after)
    ties = []
    if left:
        ties.append((left[1], left[2]))
    if right:
        ties.append((right[2], right[1]))
    for word, sign in ties:
        says_nothing = word.isdigit() or fold(word) in NO_PART_OF_A_NAME
        if says_nothing and _REST_OF_NOTE_NAME.match(place.after):
            continue  # As in `lunch-with-ann-lee.md`.
        if sign == "-" and len(name.words) > 1 and (says_nothing or word in name.neighbours):
            continue  # As in `ann-lee-rang`, the slug of “Ann Lee rang”.
        if "_" in sign:
            return "joined"
        is_slug = place.text.islower() or _REST_OF_NOTE_NAME.match(place.after)
        if is_slug or not word.islower():  # But “Quillon-based” names Quillon.
            return "longer"
    return None


def _is_written_as_name(name: Name, place: _Place) -> bool:
    """Tell, of a name that is also an ordinary word, whether its capital makes it a name here."""
    before, text, after = place
    if name.is_acronym:
        return text.isupper()
    if len(name.words) > 1:
        spaced = text.split()
        return len(spaced) == 1 or spaced[-1].strip("*_`")[:1].isupper()
    if not text.istitle():
        return False
    if name.letters in CALENDAR:
        is_date = _BEFORE_A_DATE.search(before) or re.match(r",? \d", after)
        return not is_date and not _opens_sentence(before)
    if not _opens_sentence(before):
        return True
    # A heading, a cell, a value or a link that says nothing else is no sentence.
    ends_here = re.match(r"""[*_"' ]*($|[|\]])""", after) or _NOTE_SUFFIX.match(after)
    return bool(ends_here) and not before.rstrip().endswith((".", "!", "?"))


def _opens_sentence(before: str) -> bool:
    """Tell whether any word would have a capital after this text."""
    lead = before.rstrip(" \t*_")
    last_word = re.search(r"(\w+)\.$", lead)
    if last_word and fold(last_word[1]) in TITLES:
        return False
    if re.search(r"\b(stated|observed|inferred)$", lead):
        return True
    return not (lead[-1:].isalpha() or lead.endswith((",", "&", "@")))


def _has_name_beside(place: _Place) -> bool:
    """Tell whether a word with a capital makes it a longer name, as in “Ann Lee Smith”."""
    if not place.text[0].isupper():
        return False
    following = re.match(r" ([^\W\d_]+)", place.after)
    if following and _may_be_name(following[1]):
        return True
    leading = re.search(r"([^\W\d_]+) $", place.before)
    if not leading or not _may_be_name(leading[1]):
        return False
    if _opens_sentence(place.before[: leading.start()]):
        return fold(leading[1]) in FIRST_OF_TWO_NAMES
    return True


def _may_be_name(word: str) -> bool:
    return word[:2].istitle() and len(word) > 1 and fold(word) not in NO_PART_OF_A_NAME


def _read_place(text: str, span: Span) -> _Place:
    start, end = span
    before = unescape(text[max(start - _REACH, 0) : start]).rpartition("\n")[2]
    after = unescape(text[end : end + _REACH]).partition("\n")[0]
    return _Place(before, unescape(text[start:end]), after.rstrip("\r"))


def _has_edges(found: re.Match[str]) -> bool:
    """Tell whether no letter runs on into it, in a script where that would show."""
    flat, (start, end) = found.string, found.span()
    before, after = flat[start - 1 : start], flat[end : end + 1]
    return not (_runs_on(before, flat[start]) or _runs_on(after, flat[end - 1]) or is_mark(after))


def _runs_on(outer: str, inner: str) -> bool:
    is_letter = outer.isalnum() or is_mark(outer)
    return is_letter and not _UNSPACED.search(outer + inner)
