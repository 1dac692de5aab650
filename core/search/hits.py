"""A search hit, and literal search."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

from memtend.core.errors import Unreadable
from memtend.core.storage.catalog import Catalog
from memtend.core.text.card import Card
from memtend.core.text.encoding import decode, well_formed
from memtend.core.text.names import one_line
from memtend.core.view import View

_BEFORE, _LENGTH = 30, 160


class Hit(NamedTuple):
    """`marks` are the pieces of text that matched, as they stand in the file."""

    path: str
    title: str
    line: int
    snippet: str
    score: float
    marks: tuple[str, ...] = ()
    historical: bool = False  # Only superseded facts matched.


def snippet(text: str, marks: Iterable[str]) -> str:
    text = one_line(text)
    first = min((at for mark in marks if (at := text.find(mark)) >= 0), default=0)
    start = text.rfind(" ", 0, first - _BEFORE) + 1 if first > _BEFORE * 2 else 0
    start = max(start, first - _BEFORE * 2)
    cut = text[start : start + _LENGTH]
    return well_formed("…" * bool(start) + cut + "…" * (start + _LENGTH < len(text)))


def literal(
    view: View, catalog: Catalog, text: str, limit: int, admits: Callable[[Card], bool]
) -> list[Hit]:
    """Files that hold the text in any case, those with most occurrences first."""
    forms = {unicodedata.normalize(form, text).casefold() for form in ("NFC", "NFD")}
    forms.add(text.casefold())
    counts = {path: n for form in forms if form for path, n in catalog.occurrences(form)}
    # The catalog has no text of an oversized file, but grep would look there.
    counts |= {card.path: 0 for card in view.cards.values() if not card.digest and text}
    hits = []
    for path in sorted(counts, key=lambda path: (-counts[path], path)):
        card = view.card(path)
        try:
            whole = decode(view.read_whole(path) or b"") if card and admits(card) else ""
        except Unreadable:
            continue
        folded = whole.casefold()
        at = min((at for form in forms if (at := folded.find(form)) >= 0), default=-1)
        if card and whole and at >= 0:
            row = folded.count("\n", 0, at)
            line = whole.split("\n", row + 1)[row]
            marks = tuple(set(re.findall(re.escape(text), line, re.IGNORECASE)))
            score = float(counts[path] or 1)
            hits.append(Hit(path, card.title, row + 1, snippet(line, marks), score, marks))
            if len(hits) == limit:
                break
    return hits
