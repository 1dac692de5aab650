"""Finding a subject's name in text, whatever its case, accents, separators or line wrapping."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from urllib.parse import unquote

from memtend.core.errors import MemtendError
from memtend.core.text.names import CJK, fold, name_key, words

Span = tuple[int, int]

# No comma and no full stop before a space: “Ann, Lee and Bo” are three people.
_BETWEEN = r"(?:[*_`]*(?:[^\S\n]+|[^\S\n]*\n[ \t>]*)[*_`]*|[-_.+/'‐-–]|\\[nt']|)"
# One character, as a URL, JSON or HTML may write it.
_ESCAPE = re.compile(
    r"%[C-Fc-f][0-9A-Fa-f](?:%[89ABab][0-9A-Fa-f]){1,3}|%[2-7][0-9A-Fa-f]"
    r"|\\u[dD][89abAB][0-9A-Fa-f]{2}\\u[0-9A-Fa-f]{4}|\\u[0-9A-Fa-f]{4}|&#?\w{2,8};"
)
_ASCII = bytes(range(128))
_HAN = r"[\u3400-\u9fff]"  # A space or a line's end may fall between any two.


class Subject:
    def __init__(self, name: str, aliases: Sequence[str] = ()) -> None:
        self.name = name
        self.names = names = [one.strip() for one in (name, *aliases)]
        if short := next((one for one in names if len("".join(words(one))) < 2), None):
            raise MemtendError(f"“{short}” is too short to purge by.", "Give a fuller name.")
        if not all(names):
            raise MemtendError("The subject is empty.")
        self.keys = {"".join(words(one)) for one in names}
        parts = {_flat(word) for one in names for word in words(one)}
        self._parts = {part for part in parts if len(part) > 2 or not part.isascii()} or parts
        self._whole = re.compile("|".join(map(_pattern, sorted(names, key=len, reverse=True))))
        self._loose = re.compile("|".join(map(re.escape, self._parts)))
        # No spelling of a name lacks its clue, which is much quicker to look for.
        longest = (_flat(max(words(one), key=len)) for one in names)
        self._clues = {(re.findall(_HAN, word) or [word])[0] for word in longest}

    def is_called(self, name: str) -> bool:
        return "".join(words(name)) in self.keys or name_key(name) in self.keys

    def also_suspecting(self, hints: Iterable[str]) -> "Subject":
        """The same subject, for which these words too are possible matches."""
        wider = copy(self)
        wider._parts = self._parts | {_flat(hint) for hint in hints if len(hint) > 2}
        wider._loose = re.compile("|".join(map(re.escape, sorted(wider._parts, key=len)[::-1])))
        return wider

    def may_be_in(self, flat: str) -> bool:
        """Whether `find` is worth its time. `flat` is the text as `flattened` gives it."""
        if any(clue in flat for clue in self._clues) and self._whole.search(flat):
            return True
        return any(part in flat and has_word(flat, part) for part in self._parts)

    def is_in(self, text: str) -> bool:
        """Like `find`, for a large text of which little is wanted."""
        flat = flattened(text)
        matches = self._whole.finditer(flat) if any(clue in flat for clue in self._clues) else ()
        return any(_is_bounded(flat, *found.span()) for found in matches)

    def find(self, text: str) -> tuple[list[Span], list[Span]]:
        """Where the text names the subject, and where it may: a part, or within a longer word."""
        if not self.may_be_in(flattened(text)):
            return [], []
        flat, at = _flat_with_offsets(text)
        sure, maybe = list[Span](), list[Span]()
        for found in self._whole.finditer(flat):
            whole = _is_bounded(flat, *found.span()) and not _in_identifier(flat, *found.span())
            (sure if whole else maybe).append(found.span())
        taken = {i for start, end in (*sure, *maybe) for i in range(start, end)}
        for found in self._loose.finditer(flat):
            if found.start() not in taken and _is_bounded(flat, *found.span()):
                maybe.append(found.span())
        return [(at[a], at[b]) for a, b in sure], sorted((at[a], at[b]) for a, b in maybe)


class Verbatim(Subject):
    """An exact text, such as a secret. It has no entry of its own, and no parts."""

    def __init__(self, text: str) -> None:
        self.name, self.names = text, [text]

    def is_called(self, name: str) -> bool:
        return False

    def may_be_in(self, flat: str) -> bool:
        return flattened(self.name) in flat

    def is_in(self, text: str) -> bool:
        return self.name in text

    def find(self, text: str) -> tuple[list[Span], list[Span]]:
        return [
            found.span() for found in re.finditer(rf"(?<!\w){re.escape(self.name)}(?!\w)", text)
        ], []


def flattened(text: str) -> str:
    """Text without case, accents or escapes."""
    escaped = "%" in text or "&" in text or "\\" in text
    return _flat(_ESCAPE.sub(_unescaped, text) if escaped else text)


def has_word(flat: str, word: str) -> bool:
    return any(_is_bounded(flat, *found.span()) for found in re.finditer(re.escape(word), flat))


def _in_identifier(flat: str, start: int, end: int) -> bool:
    """As in `ann_lee_report`. A file's name such as `user_ann_lee.md` is no identifier."""
    joined = re.search(r"[^\W_]_$", flat[max(start - 2, 0) : start]) or re.match(
        r"_[^\W_]", flat[end : end + 2]
    )
    return bool(joined) and not re.match(
        r"[\w-]*(\.(md|memory|refs)\b|\]\]|/)", flat[end : end + 100]
    )


def _unescaped(found: re.Match[str]) -> str:
    escape = found[0]
    if escape[0] == "\\":
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace")
    return unquote(escape) if escape[0] == "%" else html.unescape(escape)


def _pattern(name: str) -> str:
    pattern = ""
    for i, piece in enumerate(re.split(r"([\s_.,'/-]+)", _flat(name).strip(" _.,'/-"))):
        if i % 2 == 0:
            pattern += r"\s*".join(map(re.escape, re.split(f"(?<={_HAN})(?={_HAN})", piece)))
        else:
            pattern += f"(?:{re.escape(piece.strip())})?{_BETWEEN}" if piece.strip() else _BETWEEN
    return pattern


def _is_bounded(flat: str, start: int, end: int) -> bool:
    def joined(outer: str, inner: str) -> bool:
        lettered = outer.isalnum() or _is_mark(outer)
        return lettered and not re.search(f"[{CJK}]", outer + inner)

    before = "" if flat.endswith(("\\n", "\\t"), 0, start) else flat[start - 1 : start]
    after = flat[end : end + 1]
    return not (joined(before, flat[start]) or joined(after, flat[end - 1]) or _is_mark(after))


def _is_mark(char: str) -> bool:
    """Whether it belongs to the letter before it, as a Hangul syllable's last consonant does."""
    return bool(char) and (unicodedata.category(char)[0] == "M" or "\u11a8" <= char <= "\u11ff")


def _flat(text: str) -> str:
    """Most text is nearly all ASCII, and only the rest needs the slow folding."""
    if text.isascii():
        return text.lower()
    data = text.encode(errors="surrogatepass").lower()
    others = set(data.translate(None, _ASCII).decode(errors="ignore"))
    text = data.decode(errors="surrogatepass")
    changing = "".join(sorted(char for char in others if _folded(char) != char))
    return re.sub(f"[{changing}]", lambda found: _folded(found[0]), text) if changing else text


@lru_cache(maxsize=8192)
def _folded(char: str) -> str:
    return unicodedata.normalize("NFD", fold(char))


def _flat_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    if text.isascii() and not _ESCAPE.search(text):
        return text.lower(), range(len(text) + 1)
    pieces = list(map(_folded, text))
    for found in _ESCAPE.finditer(text):
        pieces[found.start() : found.end()] = [
            _flat(_unescaped(found)),
            *[""] * (len(found[0]) - 1),
        ]
    return "".join(pieces), [*(i for i, piece in enumerate(pieces) for _ in piece), len(text)]
