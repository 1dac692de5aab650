"""Hooks: the lines that tell an agent what another file holds, and when to read it."""

import re
from collections.abc import Sequence

from memtend.core.layouts.shared.listed_entries import ListedEntry
from memtend.core.text import edits
from memtend.core.text.dates import DATE
from memtend.core.text.document import Document
from memtend.core.text.excerpts import shortened_between_words, without_bold
from memtend.core.text.facts import Fact
from memtend.core.text.names import one_line

HOOKS_SECTION = "Topic files"
_ROW_LENGTH, _LEAST_HOOK = 150, 40
_TOPIC_LENGTH, _TOPICS_LENGTH = 36, 80
_MARKUP = r"`([^`\[\]<>|]*)`|\]\([^()]*\)|[*`\[\]<>|]"  # The stars of a glob in code stay.
_END_OF_TOPIC = re.compile(r"[:.;,!?](?:\s|$)|\s[—–(-]|[：。]")


def without_dates(title: str) -> str:
    """Return a heading as the name of a topic: without its dates, and the brackets around them."""
    bare = re.sub(rf"\([^()]*(?:{DATE})[^()]*\)|{DATE}", "", title)
    return one_line(bare).strip(" :—–-*_")


def describe(headings: Sequence[str], facts: Sequence[Fact]) -> str:
    """Say what a text holds, by its headings or the openings of its facts, and when to read it."""
    is_outline = len(headings) > 1 or not facts  # One heading may be over only a few lines.
    named = [*map(without_dates, headings)] if is_outline else [fact.text for fact in facts]
    topics = list(dict.fromkeys(filter(None, map(_opening, named))))
    shown: list[str] = []
    for topic in topics:
        if len("; ".join([*shown, topic])) > _TOPICS_LENGTH:
            break
        shown.append(topic)
    what = "; ".join(shown) or "Notes"
    if len(topics) > len(shown):
        what += f"; {len(topics) - len(shown)} more"
    days = sorted(fact.date for fact in facts if fact.date)
    if days:
        what += f" ({days[0]})" if days[0] == days[-1] else f" ({days[0]} to {days[-1]})"
    stop = "" if what.endswith("…") else "."
    return f"{what}{stop} Read when these come up."


def with_hook(doc: Document, line: str) -> Document:
    """Add a hook to their section. A new one comes first, where no agent cuts the file."""
    first = next((section for section in doc.sections if section != doc.heading), None)
    if first is None or doc.section(HOOKS_SECTION):
        return edits.add_to_section(doc, HOOKS_SECTION, [line], top=False)
    return edits.insert(doc, first.start, [f"{'#' * max(first.level, 2)} {HOOKS_SECTION}", line])


def note_of(index: Document, row: ListedEntry) -> str:
    """What a row says after its link."""
    return index.lines[row.link.row][row.link.span[1] :].lstrip("*_").lstrip(" :—–-").rstrip()


def with_note(index: Document, row: ListedEntry, note: str) -> Document:
    line, old = index.lines[row.link.row].rstrip(), note_of(index, row)
    start = line.removesuffix(old) if old else f"{line} — "
    return index.spliced(row.link.row, row.link.row + 1, [start + note])


def shortened_row(index: Document, row: ListedEntry) -> str:
    """Return a long row, cut short. One with a second link or a second line cannot be."""
    line, link_end = index.lines[row.link.row], row.link.span[1]
    if len(line) <= _ROW_LENGTH or not row.is_plain or row.place.end > row.place.start + 1:
        return ""
    links = (link for link in index.links if link.row == row.link.row and link != row.link)
    if any(link.kind != "name" or link.target.endswith(".md") for link in links):
        return ""
    short = shortened_between_words(line, max(_ROW_LENGTH, link_end + _LEAST_HOOK))
    return short if link_end < len(short) < len(line) else ""


def _opening(text: str) -> str:
    """Return the words that a statement opens with, free of links and emphasis."""
    plain = re.sub(_MARKUP, lambda found: found[1] or "", without_bold(one_line(text)[:1000]))
    return shortened_between_words(_END_OF_TOPIC.split(plain, maxsplit=1)[0].strip(), _TOPIC_LENGTH)
