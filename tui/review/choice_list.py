"""An item's choices, under its page. They never scroll."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.keys import Key
from memtend.tui.prose import prose
from memtend.tui.rows import Rows

_TALL = 32  # From this many lines of screen, each choice has a line, and says what it changes.
_GAP = "   "


class Offer(NamedTuple):
    key: str
    label: str
    why: str = ""
    effect: str = ""
    is_suggested: bool = False
    is_brief: bool = False  # It shares a line with others, even on a tall screen.


class ChoiceList(Rows):
    def __init__(self) -> None:
        super().__init__("choices", active=False)
        self._offers: Sequence[Offer] = ()

    @property
    def count(self) -> int:
        return 1

    def show(self, offers: Sequence[Offer]) -> None:
        self.display = bool(offers)
        if offers != self._offers:
            self._offers = offers
            self.changed()
            self.refresh(layout=True)

    def is_stop(self, row: int) -> bool:
        return False

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        self.changed()
        return len(self.draw(0, max(width - 2, 10)))

    def draw(self, row: int, width: int) -> list[Text]:
        is_tall = self.app.size.height >= _TALL and not any(one.is_brief for one in self._offers)
        lines: list[Text] = []
        is_open = False  # The last line may take another choice.
        for offer in self._offers:
            lead, text = _drawn(offer, with_effect=is_tall)
            if is_tall or offer.is_suggested or (offer.why and not lines):
                lines += self.wrapped(text, width, lead)[:3]
                continue
            whole = join_text(lead, text)
            if is_open and lines[-1].cell_len + len(_GAP) + whole.cell_len <= width:
                lines[-1] = join_text(lines[-1], _GAP, whole)
            else:
                lines.append(whole)
            is_open = not offer.why
        return [fit_width(line, width) for line in lines]


def _drawn(offer: Offer, *, with_effect: bool) -> tuple[Text, Text]:
    notes = filter(None, [offer.why, offer.effect if with_effect else ""])
    text = join_text(
        prose(offer.label),
        safe_text(" (enter)" if offer.is_suggested else "", "key"),
        safe_text("".join(f" · {note}" for note in notes), "muted"),
    )
    (name,) = Key("", offer.key, "").display_names
    return safe_text(f"{name}  ", "key"), text
