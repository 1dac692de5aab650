"""One name of a subject, and the patterns that find its spellings in flat text."""

import re
from functools import cached_property

from memtend.core.language.flat_text import flatten
from memtend.core.language.word_lists import ORDINARY_WORDS
from memtend.core.text.names import CJK, LETTERS, fold, words

# No comma and no full stop before a space: “Ann, Lee and Bo” are three people.
_GAP = r"(?:[*_`]*(?:[^\S\n]+|[^\S\n]*\n[ \t>]*)[*_`]*|[-_.+'‐-–])"
_ANY_GAP = rf"(?:{_GAP}|/|)"
_DIGIT_GAP = r"[ ()./‐-–-]{0,3}"
_HAN = r"[\u3400-\u9fff]"  # A space or a line's end may fall between any two.
_WORD = rf"(?:(?!_)[{LETTERS}])+"
_ENDING = r"[^\W\d_]{0,3}"
_LONGER_ENDING = r"[^\W\d_]{0,4}"  # With the vowel that it replaces.
_LOCAL_DIGITS = 9  # What a phone number keeps without its country's or its trunk's prefix.


class Name:
    """A name as it was typed. An `ordinary` one is also an everyday word, as Will and Mark are."""

    def __init__(self, text: str, ordinary: bool | None = None) -> None:
        self.text = text
        self.words = [flatten(word) for word in words(text)]
        self.letters = "".join(words(text))
        self.is_phone = len(self.letters) >= 7 and bool(re.fullmatch(r"[\d\s()+./‐-–-]+", text))
        self.is_unspaced = bool(re.search(f"[{CJK}]", text))
        self.is_acronym = len(self.words) == 1 and text.isupper() and len(self.letters) <= 3
        self.ordinary = self._looks_ordinary() if ordinary is None else ordinary
        # Words that the store has beside the name in prose. In a slug they make no longer name.
        self.neighbours: frozenset[str] = frozenset()

    @property
    def shape(self) -> str:
        """All that matching needs but the letters: `Ann Lee` has the shape `--3 3`."""
        flags = ("o" if self.ordinary else "-") + ("A" if self.is_acronym else "-")
        return flags + re.sub(_WORD, lambda word: str(len(word[0])), fold(self.text))

    @classmethod
    def from_shape(cls, shape: str, letters: str) -> "Name":
        """Put a name together again from its `shape` and its `letters`."""
        text = ""
        for piece in re.findall(r"[0-9]+|[^0-9]+", shape[2:]):
            if piece.isdecimal():
                text += letters[: int(piece)]
                letters = letters[int(piece) :]
            else:
                text += piece
        return cls(text.upper() if shape[1:2] == "A" else text, ordinary=shape[:1] == "o")

    @cached_property
    def spelled(self) -> re.Pattern[str]:
        """The name with its words apart."""
        flat = flatten(self.text)
        if self.is_phone:
            return self.loose
        if re.fullmatch(r"\S+@\S+", flat):  # In an address, each sign counts.
            return re.compile(re.escape(flat))
        return re.compile(self._join_words(_ANY_GAP if self.is_unspaced else _GAP))

    @cached_property
    def loose(self) -> re.Pattern[str]:
        """The name with its words apart or run together."""
        if self.is_phone:
            digits = _DIGIT_GAP.join(self.letters)
            return re.compile(rf"(?:\((?=\+?\d+\)))?\+?{digits}")
        return re.compile(self._join_words(_ANY_GAP))

    @cached_property
    def inflected(self) -> re.Pattern[str] | None:
        """The name with another ending on each word."""
        if self.is_phone or self.is_unspaced or len(self.letters) < 3:
            return None
        return re.compile(_GAP.join(map(_with_any_ending, self.words)))

    @cached_property
    def parts(self) -> re.Pattern[str] | None:
        """Each word of a name that has several, and a phone number without its prefix."""
        if self.is_phone:
            return re.compile(_DIGIT_GAP.join(self.letters[-_LOCAL_DIGITS:]) + r"(?!\d)")
        spellings = []
        for word in sorted(self._part_words, key=len, reverse=True):
            spellings.append(word if word.isascii() or self.is_unspaced else _with_any_ending(word))
        return re.compile("|".join(spellings)) if spellings else None

    @cached_property
    def clues(self) -> list[str]:
        """Every match holds one of these, which are much quicker to look for than a pattern."""
        if self.is_phone:
            return [self.letters[-1]]
        clue_words = [max(self.words, key=len), *self._part_words]
        return [word[0] if re.match(_HAN, word) else _without_ending(word) for word in clue_words]

    @property
    def _part_words(self) -> list[str]:
        if len(self.words) == 1:
            return []
        own = self.words
        if re.fullmatch(r"\S+[@.]\S+", self.text):  # Many share a mail host, or `org`.
            own = words(self.text.rpartition("@" if "@" in self.text else ".")[0])
        return [flatten(word) for word in own if len(word) > 2 or not word.isascii()]

    def _looks_ordinary(self) -> bool:
        if self.is_unspaced:
            return False
        if self.is_acronym or len(self.letters) <= 2:
            return True
        return all(word in ORDINARY_WORDS for word in self.words)

    def _join_words(self, gap: str) -> str:
        pattern = ""
        pieces = re.split(r"([\s_.,'/-]+)", flatten(self.text).strip(" _.,'/-"))
        for position, piece in enumerate(pieces):
            sign = re.escape(piece.strip())
            if position % 2 == 0:
                pattern += r"\s*".join(map(re.escape, re.split(f"(?<={_HAN})(?={_HAN})", piece)))
            elif piece == "'":  # O'Hare is also written OHare.
                pattern += _ANY_GAP
            elif sign:
                pattern += f"(?:{sign}{_ANY_GAP}|{gap})"
            else:
                pattern += gap
        return pattern


def _without_ending(word: str) -> str:
    """Take off a last vowel, which many languages change with the case."""
    if len(word) > 3 and word[-1] in "aeioyаяеоиыьαηος":
        return word[:-1]
    return word


def _with_any_ending(word: str) -> str:
    stem = _without_ending(word)
    return re.escape(stem) + (_ENDING if stem == word else _LONGER_ENDING)
