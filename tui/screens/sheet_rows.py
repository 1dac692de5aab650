"""A Sheet's rows as rendered text, for its screen and for the review's page."""

import re

from rich.text import Text

from memtend.core.sheet import KEEP, REMOVE, Decision, Decisions, Row, Sheet
from memtend.core.text.document import Document
from memtend.core.text.excerpts import without_bold
from memtend.core.text.names import place
from memtend.core.view import View
from memtend.tui.diffs import Line
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.markdown import inline
from memtend.tui.masking import mask_secrets
from memtend.tui.prose import prose, with_short_paths

_SIGN_STYLES = {"+": "success", "-": "error", "~": "warning"}
_BULLET = re.compile(r"(\s*)(?:[-*+•]|(\d+[.)]))\s+")
_HEADING_OR_QUOTE = re.compile(r"^\s*(?:#+\s+|(?:> ?)+)", re.MULTILINE)
_MATCH = re.compile("«[^«»]*»")
_LONGEST_NOTE = 300


class SheetText:
    def __init__(self, view: View, sheet: Sheet) -> None:
        self._view, self._sheet = view, sheet
        whole = "\n".join(f"{row.text}\n{row.old}" for row in sheet.rows)
        paths = dict.fromkeys(row.place.path for row in sheet.rows if row.place)
        self._sources = [Document("", whole.encode(errors="replace")), *view.documents(paths)]

    def whole(self) -> list[Line]:
        rows = range(len(self._sheet.rows))
        return [line for at in rows for line in self.lines(at, self._sheet.suggested)]

    def lines(self, at: int, decisions: Decisions) -> list[Line]:
        """Render a row behind its marks, with what was decided about it."""
        row, decision = self._sheet.rows[at], decisions.get(at)
        if row.kind == "blank":
            return [] if row.sign == "-" else [("", Text())]
        if row.kind == "group":
            return [
                ("", join_text(safe_text(row.text, "title"), safe_text(f"  {row.why}", "muted")))
            ]
        is_carried = any(other in decisions for other in row.goes_with)
        bullet, text = self._render(row.text, row.kind)
        is_removed = decision is not None and decision.key == REMOVE and row.kind != "plain"
        if (
            row.sign == "-"
            or is_removed
            or is_carried
            or not (row.choices or row.kind == "heading")
        ):
            text.style = "muted"
        text.no_wrap = bool(row.figures)
        marks = join_text(_tick(decision, is_carried), _sign(row))
        indent = " " * (3 + len(bullet))
        lines: list[Line] = []
        if row.place:
            lines.append((marks, self._place(row, decision)))
            marks = Text("   ")
        lines.append((join_text(marks, safe_text(row.figures + bullet, "muted")), text))
        if row.old:
            lines.append((safe_text(f"{indent}was: ", "muted"), self._render(row.old, row.kind)[1]))
        for note in row.notes:
            said = prose(with_short_paths(self._view, note), "muted", _LONGEST_NOTE)
            lines.append((safe_text(f"{indent}· ", "muted"), said))
        if decision and (outcome := self._outcome(row, decision)):
            lines.append((safe_text(f"{indent}└ ", "accent"), outcome))
        return lines

    def _render(self, source: str, kind: str) -> tuple[str, Text]:
        """Return a text's bullet, and its words."""
        source = mask_secrets(source, *self._sources)
        if kind in ("code", "frontmatter"):
            return "", Text("\n").join(safe_text(line, "code") for line in source.split("\n"))
        if kind == "rule":
            return "", safe_text("─" * 12, "border")
        if kind == "plain":
            text = safe_text(without_bold(source))
            text.highlight_regex(_MATCH, "match")
            return "", text
        lead = "┃ " if source.lstrip().startswith(">") else ""
        source = _HEADING_OR_QUOTE.sub("", source)
        if bullet := _BULLET.match(source) if kind == "item" else None:
            lead += f"{bullet[1].expandtabs(2)}{bullet[2] or '•'} "
            source = source[bullet.end() :]
        text = inline(" ".join(source.split()))
        if kind == "heading":
            text.style = "heading"
        return lead, text

    def _place(self, row: Row, decision: Decision | None) -> Text:
        assert row.place is not None
        name, line = self._view.name_of(row.place.path), row.place.line
        return join_text(
            safe_text(f"{row.choices[decision.key]}  ", _style_of(decision)) if decision else "",
            safe_text(place(name, line), "heading"),
            safe_text(f"  {row.why}", "muted"),
        )

    def _outcome(self, row: Row, decision: Decision) -> Text:
        """What is left to say of a decision, which is nothing where its place has its label."""
        said = "" if row.place else row.choices[decision.key]
        if self._sheet.target:
            said = f"{row.why or 'keep'} → {self._sheet.target}, under “{decision.section}”"
        elif decision.section:
            said = f"move into {decision.section}"
        new = decision.text or row.becomes.get(decision.key, "")
        words = inline(mask_secrets(new, *self._sources))
        words.style = "success"
        return join_text(safe_text(f"{said}: " if said and new else said, "accent"), words)


def _tick(decision: Decision | None, is_carried: bool) -> Text:
    if decision is None:
        return safe_text("·" if is_carried else " ", "muted")
    return safe_text("✗" if decision.key == REMOVE else "✓", _style_of(decision))


def _style_of(decision: Decision) -> str:
    return {REMOVE: "error", KEEP: "success"}.get(decision.key, "warning")


def _sign(row: Row) -> Text:
    return safe_text(f"{row.sign or ' '} ", _SIGN_STYLES.get(row.sign, ""))
