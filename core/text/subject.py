"""Finding a subject's name in text, whatever its case, accents, separators or line wrapping."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from memtend.core.errors import MemtendError
from memtend.core.text.names import CJK, fold, name_key, words

Span = tuple[int, int]

# No comma and no full stop before a space: “Ann, Lee and Bo” are three people.
_BETWEEN = r"(?:[*_`]*(?:[^\S\n]+|[^\S\n]*\n[ \t>]*)[*_`]*|[-_.+/'‐-–]|%20|)"


class Subject:
    def __init__(self, name: str, aliases: Sequence[str] = ()) -> None:
        self.name = name
        names = [one.strip() for one in (name, *aliases)]
        if short := next((one for one in names if len("".join(words(one))) < 2), None):
            raise MemtendError(f"“{short}” is too short to purge by.", "Give a fuller name.")
        if not all(names):
            raise MemtendError("The subject is empty.")
        self.keys = {"".join(words(one)) for one in names}
        parts = {_flat(word) for one in names for word in words(one)}
        self._parts = {part for part in parts if len(part) > 2 or not part.isascii()} or parts
        self._whole = re.compile("|".join(map(_pattern, sorted(names, key=len, reverse=True))))
        self._loose = re.compile("|".join(map(re.escape, self._parts)))

    def is_called(self, name: str) -> bool:
        return "".join(words(name)) in self.keys or name_key(name) in self.keys

    def may_be_in(self, text: str) -> bool:
        return bool(self._loose.search(_flat(text)))

    def find(self, text: str) -> tuple[list[Span], list[Span]]:
        """Where the text names the subject, and where it may: a part, or within a longer word."""
        if not self.may_be_in(text):
            return [], []
        flat, at = _flat_with_offsets(text)
        sure, maybe = list[Span](), list[Span]()
        for found in self._whole.finditer(flat):
            (sure if _is_bounded(flat, *found.span()) else maybe).append(found.span())
        taken = {i for start, end in (*sure, *maybe) for i in range(start, end)}
        for found in self._loose.finditer(flat):
            if found.start() not in taken and _is_bounded(flat, *found.span()):
                maybe.append(found.span())
        return [(at[a], at[b]) for a, b in sure], sorted((at[a], at[b]) for a, b in maybe)


def _pattern(name: str) -> str:
    pattern = ""
    for i, piece in enumerate(re.split(r"([\s_.,'/-]+)", _flat(name).strip(" _.,'/-"))):
        if i % 2 == 0:
            pattern += re.escape(piece)
        else:
            pattern += f"(?:{re.escape(piece.strip())})?{_BETWEEN}" if piece.strip() else _BETWEEN
    return pattern


def _is_bounded(flat: str, start: int, end: int) -> bool:
    def joined(outer: str, inner: str) -> bool:
        lettered = outer.isalnum() or (bool(outer) and unicodedata.category(outer)[0] == "M")
        return lettered and not re.search(f"[{CJK}]", outer + inner)

    before = "" if flat.endswith(("%20", "\\n"), 0, start) else flat[start - 1 : start]
    return not joined(before, flat[start]) and not joined(flat[end : end + 1], flat[end - 1])


def _flat(text: str) -> str:
    return unicodedata.normalize("NFD", fold(text))


_flat_char = cache(_flat)


def _flat_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    if text.isascii():
        return text.lower(), range(len(text) + 1)
    pieces = list(map(_flat_char, text))
    return "".join(pieces), [*(i for i, piece in enumerate(pieces) for _ in piece), len(text)]
