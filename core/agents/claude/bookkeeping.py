"""The rows of a Claude Code index: `- [Title](file.md) — description`."""

import re

from memtend.core.agents.claude.style import TYPES, commonest
from memtend.core.layouts.shared.listed_entries import rows_in
from memtend.core.layouts.shared.memory_index import MemoryIndex
from memtend.core.layouts.shared.relink import target_for
from memtend.core.text.document import Document
from memtend.core.text.link_edits import as_label
from memtend.core.text.links import Link
from memtend.core.text.names import name_key, stem, words
from memtend.core.view import View

_GAP = r"(?::| +[—–-]+) +"


class ClaudeIndex(MemoryIndex):
    def line(self, view: View, index: Document, doc: Document) -> str:
        shapes = [re.match(rf"([-*+]) \[.*?\.md\)({_GAP})?", line) for line in index.lines]
        marker = commonest((shape[1] for shape in shapes if shape), "-")
        gap = commonest((shape[2] for shape in shapes if shape and shape[2]), " — ")
        target = target_for(view, index.path, "markdown", doc.path)
        row = f"{marker} [{as_label(doc.title)}]({target})"
        description = _row_description(doc)
        return row + gap + description if description else row

    def group(self, view: View, index: Document, doc: Document) -> str:
        kind, rows = doc.field("type").lower(), rows_in(view, index)
        titles = [section.title for section in index.sections if section.level > 1]
        used = {row.group for row in rows}
        for title in titles:
            title_words = {word.removesuffix("s") for word in words(title)}
            if kind in title_words and (len(title_words) == 1 or title in used):
                return title
        if kind and any(name_key(title).removesuffix("s") in TYPES for title in used):
            return kind.capitalize()
        cards = ((row.group, view.card(row.path)) for row in rows)
        alike = (group for group, card in cards if card and card.type.lower() == kind)
        # In an index of content, a row under the last heading would seem to belong to it.
        return commonest(alike, "Topic files" if titles and not rows else "")

    def followed(self, line: str, link: Link, old: Document, doc: Document) -> str:
        start, end = link.span
        head, middle, tail = line[:start], line[start:end], line[end:]
        found = re.fullmatch(rf"([*_]*)({_GAP})?(.*?)\s*", tail)
        was, now = _row_description(old), _row_description(doc)
        if found and was != now and found[3] in (was, old.field("description")):
            tail = found[1]
            if now:
                tail += (found[2] or " — ") + now
        if link.kind == "markdown" and link.label:
            middle = middle.replace(link.label, _updated_label(link.label, old, doc), 1)
        return head + middle + tail


def _row_description(doc: Document) -> str:
    return "" if doc.field("description") == doc.title else doc.field("description")


def _updated_label(label: str, old: Document, doc: Document) -> str:
    for was, now in ((old.path, doc.path), (stem(old.path), stem(doc.path))):
        if label.strip("`") == was != now:
            return label.replace(was, as_label(now))
    for was, now in ((old.title, doc.title), (old.field("name"), doc.field("name"))):
        if was and now and was != now and name_key(label) == name_key(was):
            return as_label(now)
    return label
