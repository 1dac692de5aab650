"""A Sheet's rows as rendered text, for the review's page and for the line-by-line screen."""

import re
from collections.abc import Sequence

from rich.text import Text

from memtend.core.finding import Finding
from memtend.core.sheet import EDIT, REVERT, Decision, Piece, Sheet, SheetRow
from memtend.core.text.secrets import secret_values
from memtend.core.view import View
from memtend.tui.diffs import Line
from memtend.tui.drawing import join_text, mask_secrets, safe_text
from memtend.tui.markdown import inline

_SIGN_STYLES = {"+": "success", "-": "error", "~": "warning"}
_BULLET = re.compile(r"(\s*)(?:[-*+•]|(\d+[.)]))\s+")
_HEADING_OR_QUOTE = re.compile(r"^\s*(?:#+\s+|(?:> ?)+)", re.MULTILINE)


def whole_text(view: View, finding: Finding) -> list[Line]:
    """Render the text that a finding is about, if it has a sheet and is not shown as a diff."""
    make_sheet = next((choice.sheet for choice in finding.choices if choice.sheet), None)
    if make_sheet is None or finding.change:
        return []
    sheet = make_sheet(view)
    secrets = sheet_secrets(sheet)
    return [
        line
        for at, row in enumerate(sheet.rows)
        for line in row_lines(sheet, row, sheet.suggested.get(at), secrets)
    ]


def sheet_secrets(sheet: Sheet) -> list[str]:
    pieces = (piece for row in sheet.rows for piece in (row.piece, row.old) if piece)
    return list(secret_values("\n".join(piece.text for piece in pieces)))


def row_lines(
    sheet: Sheet, row: SheetRow, decision: Decision | None, secrets: Sequence[str]
) -> list[Line]:
    """Render a row behind its marks, and under it what was decided."""
    if row.piece.kind == "blank":
        return [] if row.sign == "-" else [("", Text())]
    is_reverted = decision is not None and decision.key == REVERT
    tick = safe_text("✗" if is_reverted else "✓" if decision else " ", "key")
    sign = safe_text(f"{row.sign or ' '} ", _SIGN_STYLES.get(row.sign, ""))
    bullet, text = _render(row.piece, secrets)
    if row.sign == "-" or is_reverted or not (row.choices or row.piece.kind == "heading"):
        text.style = "muted"
    lines: list[Line] = [(join_text(tick, sign, safe_text(bullet, "muted")), text)]
    indent = " " * (3 + len(bullet))
    if row.old:
        lines.append((safe_text(f"{indent}was: ", "muted"), _render(row.old, secrets)[1]))
    if decision:
        lines.append((safe_text(f"{indent}└ ", "accent"), _outcome(sheet, row, decision)))
    return lines


def _render(piece: Piece, secrets: Sequence[str]) -> tuple[str, Text]:
    """Return a piece's bullet, and its words."""
    source = mask_secrets(piece.text, secrets)
    if piece.kind in ("code", "frontmatter"):
        return "", Text("\n").join(safe_text(line, "code") for line in source.split("\n"))
    lead = "┃ " if source.lstrip().startswith(">") else ""
    source = _HEADING_OR_QUOTE.sub("", source)
    if bullet := _BULLET.match(source) if piece.kind == "item" else None:
        lead += f"{bullet[1].expandtabs(2)}{bullet[2] or '•'} "
        source = source[bullet.end() :]
    text = inline(" ".join(source.split()))
    if piece.kind == "heading":
        text.style = "heading"
    return lead, text


def _outcome(sheet: Sheet, row: SheetRow, decision: Decision) -> Text:
    if sheet.target:
        said = f"{row.why or 'keep'} → {sheet.target}, under “{decision.section}”"
    else:
        said = row.choices[decision.key]
    if decision.key == EDIT:
        return join_text(safe_text(f"{said}: ", "accent"), inline(mask_secrets(decision.text)))
    return safe_text(said, "accent")
