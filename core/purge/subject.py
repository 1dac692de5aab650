"""The subject of a purge: its names, and the keywords that may point to it."""

import re
from collections.abc import Iterable, Sequence
from copy import copy

from memtend.core.errors import MemtendError
from memtend.core.language.flat_text import flatten, unescape
from memtend.core.language.name import Name
from memtend.core.language.name_matches import Match, find_matches, may_match
from memtend.core.text.names import words

_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_ENOUGH_USES = 3


class Subject:
    """Whom or what to forget. A name that is given as a Name is taken as it is."""

    def __init__(self, name: str | Name, aliases: Sequence[str] = ()) -> None:
        self.names = [name if isinstance(name, Name) else _read_name(name)]
        self.names += map(_read_name, aliases)
        self.name = self.names[0].text
        self.keywords: list[str] = []

    def find(self, text: str) -> list[Match]:
        """Find each match, certain or possible."""
        return find_matches(text, self.names, self.keywords)

    def may_be_in(self, flat: str) -> bool:
        """Tell whether `find` is worth its time. `flat` is the text as `flatten` gives it."""
        return may_match(flat, self.names, self.keywords)

    def has_letters_in(self, text: str) -> bool:
        """Tell whether the text has a whole name, in whatever form."""
        flat = flatten(text)
        return any(name.clues[0] in flat and name.loose.search(flat) for name in self.names)

    def is_in(self, text: str) -> bool:
        """Tell whether the text has a certain match."""
        return self.has_letters_in(text) and any(match.certain for match in self.find(text))

    def is_called(self, title: str) -> bool:
        """Tell whether a title is one of its names, and says nothing else."""
        for (start, end), _ in filter(lambda match: match.certain, self.find(title)):
            if not words(unescape(title[:start] + title[end:])):
                return True
        return False

    def with_keywords(self, keywords: Iterable[str]) -> "Subject":
        """Return the same subject, for which these words too are possible matches."""
        wider = copy(self)
        wider.keywords = sorted({*self.keywords, *map(flatten, keywords)}, key=len, reverse=True)
        return wider

    def as_used_in(self, texts: Sequence[str]) -> "Subject":
        """Return the same subject, knowing how these texts use its names."""
        judged = copy(self)
        judged.names = []
        for typed in self.names:
            name = Name(typed.text, ordinary=typed.ordinary or _is_used_as_word(typed, texts))
            if len(name.words) > 1:
                name.neighbours = _find_neighbours(name, texts)
            judged.names.append(name)
        return judged


class Verbatim(Subject):
    """Exact texts, such as secrets. They have no entry of their own, and no other forms."""

    def __init__(self, *texts: str) -> None:
        self.name, self.names, self.keywords = texts[0], [], []
        self._texts = sorted(texts, key=len, reverse=True)

    def find(self, text: str) -> list[Match]:
        # It may stand straight after an option or a prefix, as in `-pSECRET` and `/botSECRET`.
        start = r"(?:(?<!\w)|(?<= -p)|(?<=/bot))"
        places = re.finditer(rf"{start}(?:{'|'.join(map(re.escape, self._texts))})(?!\w)", text)
        return [Match(found.span(), "name") for found in places]

    def may_be_in(self, flat: str) -> bool:
        return any(flatten(one) in flat for one in self._texts)

    def has_letters_in(self, text: str) -> bool:
        return any(one in text for one in self._texts)

    def is_called(self, title: str) -> bool:
        return False


def _read_name(typed: str) -> Name:
    name = Name(typed.strip())
    if not name.text:
        raise MemtendError("The subject is empty.")
    if len(name.letters) < 2:
        raise MemtendError(f"“{name.text}” is too short to purge by.", "Give a fuller name.")
    if name.letters == "redacted":
        raise MemtendError(f"“{name.text}” is what a purge leaves in a name's place.")
    return name


def _is_used_as_word(name: Name, texts: Sequence[str]) -> bool:
    """Tell whether prose has it in lower case: after an article, with an ending, or mostly so.

    That says nothing of a name that was itself typed in lower case.
    """
    if len(name.words) > 1 or not name.text.istitle():
        return False
    lower = name.text.lower()
    word = re.compile(rf"(?<!\S){re.escape(lower)}(?=[.,;:!?]?(?:\s|$))")
    noun = re.compile(rf"\b(?:[Aa]n?|[Tt]he) {word.pattern}")
    with_ending = re.compile(rf"(?<!\S){re.escape(lower)}(?:s|e?d|ing|ly)(?=[.,;:!?]?(?:\s|$))")
    in_lower_case, with_capital = 0, 0
    for text in texts:
        with_capital += text.count(name.text)
        prose = _CODE.sub("`", text) if lower in text else ""
        if noun.search(prose) or with_ending.search(prose):
            return True
        in_lower_case += len(word.findall(prose))
    return in_lower_case >= _ENOUGH_USES and in_lower_case > with_capital


def _find_neighbours(name: Name, texts: Sequence[str]) -> frozenset[str]:
    """Find the words that stand beside the name where it is certain, and has its capitals."""
    found: list[str] = []
    for text in texts:
        for match in find_matches(text, [name]):
            start, end = match.span
            if match.certain and text[start].isupper():
                found += re.findall(r"(\w+) $", text[max(start - 30, 0) : start])
                found += re.findall(r"^(?:['’]s)? ([a-z]+)", text[end : end + 30])
    return frozenset(map(flatten, found))
