"""Echoes: the other places that say what a fact says. Agents read titles and indexes first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from memtend.core.actions import facts
from memtend.core.draft import Draft, in_turn
from memtend.core.plan import Plan
from memtend.core.search.analyzer import content_terms
from memtend.core.text import edits
from memtend.core.text.blocks import cell_spans
from memtend.core.text.diff import hunks
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import one_line
from memtend.core.view import View


class Echo(NamedTuple):
    """`mended` is the suggested new text. Empty, it takes the echo out."""

    path: str
    line: int
    place: Literal["title", "description", "index", "fact"]
    text: str
    mended: str
    fact: Fact | None = None


def find_echoes(view: View, path: str, fact: Fact, new: str, others: Iterable[str]) -> list[Echo]:
    """`new` is what supersedes the fact, or empty if it is retracted. `others` are search hits."""
    doc, linking = view.document(path), view.backlinks(path)
    name, said = content_terms(doc.title), content_terms(fact.text)
    dropped = said - content_terms(new)

    def repeats(text: str) -> bool:
        terms = content_terms(text)
        shared = terms & said
        fits = len(shared) >= min(2, len(terms)) and len(shared) >= 0.5 * min(
            len(terms - name), len(said)
        )
        return fits and bool(shared & (dropped or said))

    def mended(text: str) -> str:
        return _carried_over(fact.text, new, text)

    echoes = []
    title = doc.title if doc.heading or doc.key_path("title") else ""
    if len(name) > 2 and repeats(title) and len(name & said) >= 0.6 * len(name):
        row = doc.heading.start if doc.heading else 0
        echoes.append(Echo(path, row + 1, "title", title, mended(title) or title))
    if repeats(description := doc.field("description")):
        key = doc.front.keys.get("description")
        echoes.append(
            Echo(path, key.start + 1 if key else 1, "description", description, mended(description))
        )
    for other in view.documents(dict.fromkeys([path, *linking, *others])):
        if view.layout.is_index(other.path):
            hooks = (
                (row, other.lines[row][slice(*span)]) for row, span in _hooks(view, other, path)
            )
            echoes += [
                Echo(other.path, row + 1, "index", text, mended(text))
                for row, text in hooks
                if repeats(text) and (text != doc.title or any(e.place == "title" for e in echoes))
            ]
        for one in (
            other.facts if other.path == path or not view.layout.is_index(other.path) else ()
        ):
            terms = content_terms(one.text)
            about = other.path == path or (name and name <= terms) or len(said) >= 4
            close = len(terms & said) >= 0.7 * len(said) and len(terms) <= 3 * len(said) + len(name)
            if (
                about
                and close
                and repeats(one.text)
                and one.state != "superseded"
                and (other.path, one) != (path, fact)
            ):
                echoes.append(Echo(other.path, one.line, "fact", one.text, mended(one.text), one))
    return echoes


def with_echoes(view: View, plan: Plan, echoes: Sequence[Echo]) -> Plan:
    """A supersede or retract, and these echoes mended, as one Plan."""
    mends = [partial(_mend, echo=echo) for echo in echoes]
    return in_turn(view, plan.summary, [lambda _: plan, *mends])


def _mend(view: View, echo: Echo) -> Plan:
    if echo.fact and echo.mended:
        return facts.supersede(view, echo.path, echo.fact, echo.mended)
    if echo.fact:
        return facts.retract(view, echo.path, echo.fact)
    draft = Draft(view)
    doc = draft.document(echo.path)
    if echo.place == "title":
        draft.put(edits.set_title(doc, echo.mended or echo.text))
    elif echo.place == "description":
        draft.put(edits.set_field(doc, "description", echo.mended or None))
    elif rows := [row for row, line in enumerate(doc.lines) if echo.text in line]:
        row = min(rows, key=lambda row: abs(row + 1 - echo.line))
        head, _, tail = doc.lines[row].rpartition(echo.text)
        text = one_line(echo.mended).replace("|", "\\|") if "|" in head else one_line(echo.mended)
        line = head + text + tail if text or tail else head.rstrip(" —–:-")
        draft.mend(doc.spliced(row, row + 1, [line]))
    return draft.plan("")


def _hooks(view: View, index: Document, path: str) -> Iterator[tuple[int, tuple[int, int]]]:
    """The pieces of an index that describe this entry: its row's cells, or its label and hook."""
    rows = {at for table in index.tables for at in table.rows}
    for link, target in view.links(index):
        if target != path:
            continue
        line = index.lines[link.row]
        spans = cell_spans(line) if link.row in rows else [(link.span[1], len(line))]
        for start, end in spans:
            text = re.compile(r"[^\s—–:*-].*?(?=\s*$)").search(line, start, end)
            if text and not start <= link.span[0] < end:
                yield link.row, text.span()


def _carried_over(old: str, new: str, text: str) -> str:
    """`text` with the words that changed from `old` to `new` changed likewise, or else `new`."""
    before, after = ([word.strip(".,;:!") for word in side.split()] for side in (old, new))
    result = text
    for start, end, added in hunks(before, after) if new else ():
        if content_terms(phrase := " ".join(before[start:end])) and added:
            pattern = rf"(?<!\w){re.escape(phrase)}(?!\w)"
            result = re.sub(pattern, " ".join(added).replace("\\", r"\\"), result, flags=re.I)
    return result if result != text else one_line(new)
