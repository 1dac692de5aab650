"""A search's hit, or an inbox item, as the lines of one row."""

from typing import TYPE_CHECKING

from rich.text import Text

from memtend.core.view import View
from memtend.tui.drawing import LineWidget, fit_width, join_text, safe_text
from memtend.tui.markdown import highlighted
from memtend.tui.masking import mask_secrets
from memtend.tui.panes.index_columns import without_markup

if TYPE_CHECKING:
    from memtend.core.search.hits import Hit


def hit_lines(pane: LineWidget, view: View, hit: "Hit", place: str, width: int) -> list[Text]:
    """`place` is the hit's folder, or its store."""
    card, doc = view.card(hit.path), view.optional_document(hit.path)
    if not hit.title:  # An inbox item.
        item = safe_text(mask_secrets(hit.snippet, doc))
        return pane.wrapped(item, width, safe_text("• ", "muted"))[:3]
    where = safe_text(f" past · {place}" if hit.historical else f" {place}", "muted")
    where = fit_width(where, min(where.cell_len, width // 2))
    title = highlighted(without_markup(hit.title, "title"), hit.marks)
    text = hit.snippet
    if card and text == hit.title:
        text = card.description or ", ".join(card.tags)
    text = mask_secrets(without_markup(mask_secrets(text, doc)).plain, doc)
    first = min((at for mark in hit.marks if (at := text.find(mark)) >= 0), default=0)
    if first > width:
        start = text.find(" ", first - width // 2, first) + 1
        text = "…" + text[start or first - width // 2 :]
    lines = pane.wrapped(highlighted(safe_text(text, "muted"), hit.marks, inside=True), width, "  ")
    return [join_text(fit_width(title, width - where.cell_len), where), *lines[: 2 if text else 0]]
