"""An entry as the parts that its pane draws, each laid out only when it comes into view."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from memtend.core.finding import Finding
from memtend.core.text.blocks import Block, cells, heading_text
from memtend.core.text.dates import spoken_day
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact, code_lines
from memtend.core.text.links import Link
from memtend.core.text.secrets import secret_values
from memtend.core.text.statement import unquoted
from memtend.core.text.tables import Table
from memtend.core.view import View
from memtend.tui.drawing import LineWidget, fit_width, join_text, mask_secrets, safe_text
from memtend.tui.markdown import highlighted, inline
from memtend.tui.panes.bars import meter
from memtend.tui.panes.cut_marks import cut_marks

if TYPE_CHECKING:
    from memtend.core.review.marks import Mark
    from memtend.core.search.as_of import AsOf

_SOURCE_STYLES = {"stated": "success", "observed": "accent", "inferred": "warning"}
_NOTES = {"stale": "? stale", "rechecked": "✓ re-checked"}
_CHECK_BOXES = {"[x]": "☑ ", "[ ]": "☐ "}
_SHOWN_UNDER_TITLE = ("title", "tags", "keywords", "updated")
_STAMPED_WIDTH = 50  # Narrower than this, a fact's text does not hang beside its date.
_MOST_BACKLINKS = 200


class Part(NamedTuple):
    draw: Callable[[int], list[Text]]
    start: int = -1
    end: int = -1
    fact: Fact | None = None
    backlink: str | None = None
    linked: bool = False


GAP = Part(lambda width: [Text()])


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
    ) -> None:
        self._as_of = as_of
        self.gauge, self._findings = view.gauge(doc), findings
        self._wrap, self.view, self.doc, self._marks = pane.wrapped, view, doc, marks
        self._secrets = secret_values(doc.text)
        self._links: dict[int, list[Link]] = {}
        for link in doc.links:
            self._links.setdefault(link.row, []).append(link)
        self._tables = {row: t for t in doc.tables for row in (t.header.start, *t.rows)}
        self._widths: dict[tuple[Block, int], list[int]] = {}
        self.all = [*self._with_doubts([*self._top(), *self._body()], doubts), *self._backlinks()]

    def links(self, start: int, end: int) -> list[tuple[str, Link, str | None]]:
        """The links on these lines: as typed, as read, and where they lead."""
        found = []
        for link in (link for row in range(start, end) for link in self._links.get(row, ())):
            path = self.view.resolve(self.doc.path, link.kind, link.target)
            if path or link.kind in self.view.layout.links.kinds:
                found.append((self.doc.lines[link.row][slice(*link.span)], link, path))
        return found

    def _with_doubts(self, parts: list[Part], doubts: "Sequence[Mark]") -> list[Part]:
        """Put each doubt's reason under the part that it is about."""
        if not doubts:
            return parts
        from memtend.core.actions.corrections import find_spot, still_says

        for quote, line, why in doubts:
            row = find_spot(self.doc, quote, line).rows.start if still_says(self.doc, quote) else -2
            for at, part in enumerate(parts):
                if part.start <= row < part.end:
                    parts[at] = part._replace(draw=partial(self._with_reason, part.draw, why))
        return parts

    def _with_reason(self, draw: Callable[[int], list[Text]], why: str, width: int) -> list[Text]:
        reason = safe_text(mask_secrets(why, self._secrets), "warning")
        return [*draw(width), *self._wrap(reason, width, safe_text("  └ ? ", "warning"))]

    def _text(self, source: str, start: int, end: int, style: str = "") -> Text:
        # Frontmatter is not markdown: `src/**, lib/**` must keep its stars.
        styled = all(key.start != start for key in self.doc.front.keys.values())
        text = inline(mask_secrets(source, self._secrets), self.links(start, end), styled=styled)
        text.style = style
        return highlighted(text, self._marks)

    def _line(
        self, source: str, start: int, end: int, style: str = "", lead: Text | str = ""
    ) -> Part:
        def draw(width: int) -> list[Text]:
            return self._wrap(self._text(source, start, end, style), width, lead)

        return Part(draw, start, end, linked=any(row in self._links for row in range(start, end)))

    def _top(self) -> list[Part]:
        doc, card = self.doc, self.view.card(self.doc.path)
        row = doc.heading.start if doc.heading else -1
        parts = [self._line(doc.title, row, row + 1, "title")]
        about = " · ".join(doc.tags)
        if card and card.updated:
            verb = "updated" if card.is_dated else "committed" if card.committed else "file changed"
            about = "  ·  ".join(filter(None, [about, f"{verb} {spoken_day(card.updated)}"]))
        parts.append(
            Part(lambda w: self._wrap(highlighted(safe_text(about, "muted"), self._marks), w))
        )
        fields = [
            field
            for field in doc.fields
            if field[1] and (field[0].lower() not in _SHOWN_UNDER_TITLE or "<!--" in field[1])
        ]
        pad = min(max((len(name) for name, *_ in fields), default=0), 14)
        if fields:
            parts.append(GAP)
        for name, value, start, end in fields:
            parts.append(self._line(value, start, end, lead=safe_text(f"{name:<{pad}}  ", "muted")))
        if gauge := self.gauge:
            parts.append(Part(partial(self._wrap, meter(gauge))))
        found = {(p.line, p.message): "warning" for p in doc.problems}
        found |= {(f.line or 0, f.message): f.severity for f in self._findings}
        for (line, message), style in list(found.items())[:5]:
            text = safe_text((f"Line {line}: " if line else "") + message, style)
            parts.append(Part(partial(self._wrap, text, lead=safe_text("! ", style))))
        return parts

    def _body(self) -> list[Part]:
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
                parts.append(Part(marks.pop(0).draw))
            draw = partial(self._block, block, then.get(block))
            parts.append(Part(draw, block.start, block.end, facts.get(block)))
            last = block
        parts += [Part(mark.draw) for mark in marks]
        hint = safe_text("No facts yet. Press a to add one, or e to edit.", "muted")
        return parts or [GAP, Part(partial(self._wrap, hint))]

    def _backlinks(self) -> list[Part]:
        cards = list(filter(None, map(self.view.card, self.view.backlinks(self.doc.path))))
        cards.sort(key=lambda card: card.role != "entry")
        parts = [GAP, self._line("Linked from", -1, -1, "heading")] if cards else []
        for card in cards[:_MOST_BACKLINKS]:
            text = join_text(safe_text(card.title, "link"), safe_text(f"  {card.path}", "muted"))
            parts.append(
                Part(partial(self._wrap, text, lead=safe_text("← ", "muted")), backlink=card.path)
            )
        more = len(cards) - _MOST_BACKLINKS
        if more > 0:
            parts.append(self._line(f"… and {more:,} more", -1, -1, "muted"))
        return parts

    def _block(self, block: Block, fact: Fact | None, width: int) -> list[Text]:
        kind, start, end, level = block
        lines = self.doc.lines_of(block)
        if kind == "heading":
            style = "heading" if level <= 2 else "title"
            return self._wrap(self._text(heading_text(lines[0]), start, end, style), width)
        if kind == "rule":
            return [safe_text("─" * width, "border")]
        if kind in ("header", "row") and start in self._tables:
            return self._table_row(self._tables[start], block, width)
        indent = " " * min(level, width // 3)
        if kind == "code" or fact is None:
            style = (
                "code" if kind == "code" and not (fact and fact.state == "superseded") else "muted"
            )
            bar = safe_text(indent + ("│ " if kind == "code" else ""), "border")
            source = code_lines(lines) if kind == "code" else lines
            code = (mask_secrets(line, self._secrets) for line in source)
            texts = (safe_text(line.expandtabs(4).removeprefix(indent), style) for line in code)
            drawn = [
                line
                for text in texts
                for line in self._wrap(highlighted(text, self._marks), width, bar)
            ]
            return drawn + [join_text(bar, note) for note in [_notes(fact)] if note]
        return self._fact(fact, indent, width)

    def _fact(self, fact: Fact, indent: str, width: int) -> list[Text]:
        past = fact.state == "superseded"
        bullet = _bullet(fact)
        text = self._text(fact.text, fact.block.start, fact.block.end, "muted" if past else "")
        caveat = self.view.layout.facts.caveat(self.doc, fact)
        text = join_text(text, safe_text(f"  [{caveat}]" if caveat else "", "warning"))
        text, lead = join_text(text, _notes(fact)), safe_text(indent + bullet, "muted")
        annotations = re.sub(r"</?(?:br|summary|details)[ /]*>", "", fact.tail)
        if annotations:  # The agent reads them, so a person must see them.
            text.append(safe_text(f"  {mask_secrets(annotations, self._secrets)}", "muted"))
        if not fact.date:
            return self._wrap(text, width, lead)
        by = safe_text(
            fact.source or "", "muted" if past else _SOURCE_STYLES.get(fact.source or "", "")
        )
        if width >= _STAMPED_WIDTH:
            column = fit_width(by, 9) if fact.source else ""
            return self._wrap(
                text, width, join_text(lead, safe_text(f"{fact.date} ", "muted"), column)
            )
        lead = join_text(lead, safe_text(f"{fact.date} ", "muted"))
        return self._wrap(
            join_text(text, safe_text(" ·\xa0" if fact.source else "", "muted"), by), width, lead
        )

    def _table_row(self, table: Table, block: Block, width: int) -> list[Text]:
        if (table.header, width) not in self._widths:
            rows = [table.columns, *(cells(self.doc.lines[at]) for at in table.rows[:200])]
            wanted = [
                max(1, *(safe_text(row[i]).cell_len for row in rows if i < len(row)))
                for i in range(max(map(len, rows)))
            ]
            room = width - 2 * (len(wanted) - 1)
            cap = next(
                (c for c in range(width, 3, -1) if sum(min(c, w) for w in wanted) <= room), 0
            )
            self._widths[table.header, width] = [min(cap, w) for w in wanted] if cap else []
        widths, header = self._widths[table.header, width], block.kind == "header"
        values = cells(self.doc.lines[block.start])
        style = "title" if header else ""
        texts = [self._text(value, block.start, block.start + 1, style) for value in values]
        if not widths or len(texts) > len(widths):  # Too many columns to stand side by side.
            return self._wrap(safe_text(" │ ", "border").join(texts), width)
        columns = [self._wrap(text, w) for text, w in zip(texts, widths, strict=False)]
        lines = [
            Text("  ").join(
                fit_width(c[y] if y < len(c) else Text(), w)
                for c, w in zip(columns, widths, strict=False)
            )
            for y in range(max(map(len, columns)))
        ]
        if header:
            lines.append(safe_text("  ".join("─" * w for w in widths), "border"))
        return lines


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
