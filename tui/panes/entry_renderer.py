"""An entry as the parts that its pane draws, each laid out only when it comes into view."""

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from memtend.core.finding import Finding
from memtend.core.text.blocks import Block, cells, heading_text
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact, code_lines
from memtend.core.text.line_parts import unquoted
from memtend.core.text.links import Link
from memtend.core.text.ref import locate
from memtend.core.view import View
from memtend.tui.drawing import LineWidget, fit_width, join_text, safe_text
from memtend.tui.markdown import inline
from memtend.tui.masking import Secrets, mask_secrets
from memtend.tui.panes.bars import meter
from memtend.tui.panes.cut_marks import cut_marks
from memtend.tui.panes.entry_fields import (
    count_folded,
    fields_of,
    lay_out_summary,
    must_show,
    summary,
)
from memtend.tui.panes.entry_parts import GAP, EntryPart, ornament
from memtend.tui.panes.entry_tables import TableLayout

if TYPE_CHECKING:
    from memtend.core.review.marks import Mark
    from memtend.core.search.as_of import AsOf

_SOURCE_STYLES = {"stated": "success", "observed": "accent", "inferred": "warning"}
_NOTES = {"stale": "? stale", "rechecked": "✓ re-checked"}
_CHECK_BOXES = {"[x]": "☑ ", "[ ]": "☐ "}
_STAMPED_WIDTH = 50  # Narrower than this, a fact's text does not hang beside its date.
_MOST_BACKLINKS, _MOST_WARNINGS = 200, 5


class EntryRenderer:
    def __init__(
        self,
        pane: LineWidget,
        view: View,
        doc: Document,
        marks: tuple[str, ...],
        findings: Sequence[Finding],
        as_of: "AsOf | None" = None,
        doubts: "Sequence[Mark]" = (),
        *,
        all_fields: bool = False,
        checked: str = "",
    ) -> None:
        self._as_of, self._all_fields, self._checked = as_of, all_fields, checked
        self.gauge, self._findings = view.gauge(doc), findings
        self._wrap, self.view, self.doc, self.marks = pane.wrapped, view, doc, marks
        self._links: dict[int, list[Link]] = {}
        for link in doc.links:
            self._links.setdefault(link.row, []).append(link)
        self._tables: dict[int, TableLayout] = {}
        for table in doc.tables:
            layout = TableLayout(doc, table, self._wrap)
            self._tables |= dict.fromkeys((table.header.start, *table.rows), layout)
        self._plain: dict[bool, list[list[str]]] = {}  # By whether secrets are revealed.
        top = [*self._title(), *self._fields()]
        if self.gauge:
            top.append(ornament(partial(self._wrap, meter(self.gauge))))
        self.all = [*self._with_warnings(top, self._body(), doubts), *self._backlinks()]

    def plain_texts(self) -> list[list[str]]:
        """The words of every part, as they are shown."""
        revealed = Secrets.revealed
        if revealed not in self._plain:
            self._plain[revealed] = [[text.plain for text in part.texts()] for part in self.all]
        return self._plain[revealed]

    def links(self, start: int, end: int) -> list[tuple[str, Link, str | None]]:
        """The links on these lines: as typed, as read, and where they lead."""
        found = []
        for link in (link for row in range(start, end) for link in self._links.get(row, ())):
            path = self.view.resolve(self.doc.path, link.kind, link.target)
            if path or link.kind in self.view.layout.links.kinds:
                found.append((self.doc.lines[link.row][slice(*link.span)], link, path))
        return found

    def _with_warnings(
        self, top: list[EntryPart], body: list[EntryPart], doubts: "Sequence[Mark]"
    ) -> list[EntryPart]:
        """Give each warning to the part that it is about. The others stand between the two."""
        found = {(p.line, p.message): "warning" for p in self.doc.problems}
        found |= {(f.line or 0, f.message): f.severity for f in self._findings}
        for ref, why in doubts:
            if statement := locate(self.doc, ref):
                found[statement.line, why] = "warning"
        parts, general = [*top, *body], dict[str, Text]()
        for (line, message), style in found.items():
            said = mask_secrets(message, self.doc)
            at = next((at for at, one in enumerate(parts) if one.start < line <= one.end), None)
            if at is not None and parts[at].start >= 0:
                parts[at] = parts[at]._replace(warnings=(*parts[at].warnings, said))
            else:
                general.setdefault(said, safe_text(f"Line {line}: " * bool(line) + said, style))
        shown = [
            ornament(partial(self._wrap, text, lead=safe_text("! ", str(text.style))))
            for text in list(general.values())[:_MOST_WARNINGS]
        ]
        return [*parts[: len(top)], *shown, *parts[len(top) :]]

    def _text(self, source: str, start: int, end: int, style: str = "") -> Text:
        # Frontmatter is not markdown: `src/**, lib/**` must keep its stars. A description is prose.
        keys = self.doc.front.keys.values()
        styled = all(key.start != start or key.name == "description" for key in keys)
        text = inline(mask_secrets(source, self.doc), self.links(start, end), styled=styled)
        text.style = style
        return text

    def _line(
        self, source: str, start: int, end: int, style: str = "", lead: Text | str = ""
    ) -> EntryPart:
        return EntryPart(
            lambda texts, width: self._wrap(texts[0], width, lead),
            lambda: [self._text(source, start, end, style)],
            start,
            end,
            linked=any(row in self._links for row in range(start, end)),
        )

    def _title(self) -> list[EntryPart]:
        """The title, and the description unless it says the same."""
        doc, description = self.doc, self.doc.field("description")
        row = doc.heading.start if doc.heading else -1
        parts = [self._line(doc.title, row, row + 1, "title")]
        if description and description != doc.title:
            places = [field[2:] for field in doc.fields if field[0].lower() == "description"]
            start, end = places[0] if places else (-1, -1)
            parts.append(self._line(description, start, end, "italic"))
        return parts

    def _fields(self) -> list[EntryPart]:
        """One line that sums the fields up, and then those that are not folded into it."""
        shown, folded = [], []
        for field in fields_of(self.doc):
            if self._all_fields or must_show(self.doc, field, self.marks):
                shown.append(field)
            else:
                folded.append(field)

        def texts() -> list[Text]:
            line = summary(self.view, self.doc, folded, self._checked)
            return [safe_text(mask_secrets(line, self.doc), "muted")]

        parts = [EntryPart(partial(lay_out_summary, count_folded(folded)), texts)]
        pad = min(max((len(field.name) for field in shown), default=0), 16)
        for name, value, start, end in shown:
            parts.append(self._line(value, start, end, lead=safe_text(f"{name:<{pad}}  ", "muted")))
        return parts

    def _body(self) -> list[EntryPart]:
        doc, parts, last = self.doc, [], None
        facts = {fact.block: fact for fact in doc.facts}
        hidden = {label.block.start for label in doc.header_labels}
        if doc.heading and doc.heading.title == doc.title:
            hidden.add(doc.heading.start)
        then = {fact.block: fact for fact in self._as_of.held(doc)} if self._as_of else facts
        hidden |= {block.start for block in facts.keys() - then.keys()}
        history = doc.section("History") if self._as_of else None
        if history and not any(fact.section == history.title for fact in then.values()):
            hidden.add(history.start)
        marks = cut_marks(self.gauge)
        for block in doc.blocks:
            if block.start in hidden:
                continue
            if last is None or (
                last.kind != "heading" and (last.end < block.start or block.kind == "heading")
            ):
                parts.append(GAP)
            while marks and marks[0].stands_before(block):
                parts.append(ornament(marks.pop(0).draw))
            fact = then.get(block)
            lay_out, texts = partial(self._lay_out, block, fact), partial(self._texts, block, fact)
            parts.append(EntryPart(lay_out, texts, block.start, block.end, facts.get(block)))
            last = block
        parts += [ornament(mark.draw) for mark in marks]
        hint = safe_text("No facts yet. Press a to add one, or e to edit.", "muted")
        return parts or [GAP, ornament(partial(self._wrap, hint))]

    def _backlinks(self) -> list[EntryPart]:
        cards = list(filter(None, map(self.view.card, self.view.backlinks(self.doc.path))))
        cards.sort(key=lambda card: card.role != "entry")
        parts = [GAP, self._line("Linked from", -1, -1, "heading")] if cards else []
        for card in cards[:_MOST_BACKLINKS]:
            text = join_text(safe_text(card.title, "link"), safe_text(f"  {card.path}", "muted"))
            part = ornament(partial(self._wrap, text, lead=safe_text("← ", "muted")))
            parts.append(part._replace(backlink=card.path))
        more = len(cards) - _MOST_BACKLINKS
        if more > 0:
            parts.append(self._line(f"… and {more:,} more", -1, -1, "muted"))
        return parts

    def _texts(self, block: Block, fact: Fact | None) -> list[Text]:
        """A block's words: a row's cells, lines of code, or a fact's date, source and text."""
        kind, start, end, level = block
        lines = self.doc.lines_of(block)
        if kind == "heading":
            style = "heading" if level <= 2 else "title"
            return [self._text(heading_text(lines[0]), start, end, style)]
        if kind == "rule":
            return []
        if start in self._tables:
            style = "title" if kind == "header" else ""
            return [self._text(cell, start, start + 1, style) for cell in cells(lines[0])]
        if kind == "code" or fact is None:
            is_live = kind == "code" and not (fact and fact.state == "superseded")
            source = code_lines(lines) if kind == "code" else lines
            code = (mask_secrets(line, self.doc).expandtabs(4) for line in source)
            style = "code" if is_live else "muted"
            return [safe_text(line.removeprefix(" " * level), style) for line in code]
        return self._fact_texts(fact)

    def _fact_texts(self, fact: Fact) -> list[Text]:
        past = fact.state == "superseded"
        text = self._text(fact.text, fact.block.start, fact.block.end, "muted" if past else "")
        caveat = self.view.layout.facts.caveat(self.doc, fact)
        text = join_text(text, safe_text(f"  [{caveat}]" if caveat else "", "warning"))
        text = join_text(text, _notes(fact))
        annotations = re.sub(r"</?(?:br|summary|details)[ /]*>", "", fact.tail)
        if annotations:  # The agent reads them, so a person must see them.
            text.append(safe_text(f"  {mask_secrets(annotations, self.doc)}", "muted"))
        if not fact.date:
            return [text]
        source = fact.source or ""
        by = safe_text(source, "muted" if past else _SOURCE_STYLES.get(source, ""))
        return [safe_text(fact.date, "muted"), by, text]

    def _lay_out(
        self, block: Block, fact: Fact | None, texts: list[Text], width: int
    ) -> list[Text]:
        if block.kind == "heading":
            return self._wrap(texts[0], width)
        if block.kind == "rule":
            return [safe_text("─" * width, "border")]
        if block.start in self._tables:
            return self._tables[block.start].lay_out(block, texts, width)
        indent = " " * min(block.level, width // 3)
        if block.kind == "code" or fact is None:
            bar = safe_text(indent + ("│ " if block.kind == "code" else ""), "border")
            drawn = [line for text in texts for line in self._wrap(text, width, bar)]
            return drawn + [join_text(bar, note) for note in [_notes(fact)] if note]
        lead = safe_text(indent + _bullet(fact), "muted")
        if not fact.date:
            return self._wrap(texts[0], width, lead)
        day, by, text = texts
        lead = join_text(lead, day, " ")
        if width >= _STAMPED_WIDTH:
            return self._wrap(text, width, join_text(lead, fit_width(by, 9) if by else ""))
        return self._wrap(
            join_text(text, safe_text(" ·\xa0" if by else "", "muted"), by), width, lead
        )


def _notes(fact: Fact | None) -> Text:
    text = join_text()
    if fact is None:
        return text
    for name, value in fact.notes.items():
        style = "warning" if name == "stale" else "muted"
        text.append(safe_text(f"  {_NOTES.get(name, name)} {value}".rstrip(), style))
    return text


def _bullet(fact: Fact) -> str:
    """Draw a fact's lead: a bar for each quote, then its check box, marker or callout."""
    bars, marker = "┃ " * fact.lead.count(">"), unquoted(fact.lead).strip()
    if marker.startswith("<"):
        return "▾ "
    if marker.startswith("[!"):
        return f"{bars}{marker.strip('[!]+-').capitalize()}: "
    if marker[-3:].lower() in _CHECK_BOXES:
        return bars + _CHECK_BOXES[marker[-3:].lower()]
    if fact.date or fact.block.kind != "item":
        return bars
    return f"{bars}{marker.split()[0]} " if marker[0].isdigit() else f"{bars}• "
