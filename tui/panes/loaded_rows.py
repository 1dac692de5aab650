"""The rows of “Loads at start”: each file with its size, what is cut, or why it is not loaded."""

from collections.abc import Sequence

from rich.text import Text

from memtend.core.agents.instructions import path_in_view, with_own_memory
from memtend.core.loading.loaded import Loaded
from memtend.core.text.card import Card
from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.drawing import fit_width, join_text, safe_text


def loaded_cards(view: View, files: Sequence[Loaded]) -> dict[Card, Loaded]:
    """In the order of loading."""
    pairs = (
        (view.card(path_in_view(view.layout, one.path)), one)
        for one in with_own_memory(view, list(files))
    )
    return {card: one for card, one in pairs if card}


def draw_loaded(name: str, file: Loaded, flag: Text, width: int) -> list[Text]:
    is_loaded = file.when == "always"
    size = safe_text(f" {file.tokens:,} tokens " if is_loaded else f" {file.when} ", "muted")
    room = width - size.cell_len - flag.cell_len
    title = fit_width(safe_text(name, "" if is_loaded else "muted"), room)
    cuts = ", ".join(f"{first}–{last}" for first, last in file.cut)
    notes = [counted(file.lines, "line")] if is_loaded else []
    about = safe_text(" · ".join(filter(None, [*notes, file.reason])), "muted")
    if cuts:
        about = join_text(safe_text(f"lines {cuts} are cut · ", "error"), about)
    return [join_text(title, size, flag), fit_width(join_text("  ", about), width)]
