"""Whether two statements say the same thing, or cannot both be true. Words alone decide."""

import re
from typing import Literal

Relation = Literal["same", "contradicts"] | None
_FILLER = frozenset("a an the is are was be of to in on at for and it its now".split())
_NEGATIONS = frozenset(("not", "no", "never"))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold())) - _FILLER


def relation(a: str, b: str, subject: str = "") -> Relation:
    """`subject` is the entry's title, whose words either text may include or omit."""
    one, other = _words(a) - _words(subject), _words(b) - _words(subject)
    if one == other:
        return "same" if one else None
    numbers = any(map(str.isdigit, one - other)) and any(map(str.isdigit, other - one))
    if one & other and (
        one ^ other <= _NEGATIONS or (numbers and all(map(str.isdigit, one ^ other)))
    ):
        return "contradicts"
    return None
