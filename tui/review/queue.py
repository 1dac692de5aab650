"""The review screen's list of what is left to ask."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from memtend.core.review.kinds import ReviewKind
from memtend.core.review.session import Item, Review
from memtend.core.text.names import stem
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.markdown import inline
from memtend.tui.rows import Rows


class Queue(Rows):
    """The items that are left, under their kinds. `item` is the one being asked."""

    def __init__(self, review: Review) -> None:
        super().__init__("list")
        self._review = review
        self._all: list[Item] = []
        self._gone: dict[int, bool] = {}  # By id(item): whether it went because it was moot.
        self._shown: list[Item | tuple[str, int]] = []
        self.item: Item | None = None

    @property
    def count(self) -> int:
        return len(self._shown)

    @property
    def items(self) -> list[Item]:
        return [item for item in self._all if id(item) not in self._gone]

    @property
    def open(self) -> list[Item]:
        skipped = self._review.skipped
        return [item for item in self.items if not skipped or item.finding.key not in skipped]

    @property
    def current(self) -> list[Item]:
        return [self.item] if self.item else []

    def add(self, item: Item) -> None:
        alike = [i + 1 for i, other in enumerate(self._all) if other.kind == item.kind]
        self._all.insert(alike[-1] if alike else len(self._all), item)
        is_open = item.finding.key not in self._review.skipped
        self._ask(self.item or (item if is_open else None))

    def advance(self) -> None:
        """Go to the next item that is open, and round again."""
        at = next((i for i, item in enumerate(self._all) if item is self.item), 0)
        ids = set(map(id, self.open))
        self._ask(next((i for i in [*self._all[at:], *self._all[:at]] if id(i) in ids), None))

    def take_out(self, items: Sequence[Item], *, obsolete: bool = False) -> None:
        self._gone |= dict.fromkeys(map(id, items), obsolete)
        self.advance()

    def bring_back(self, items: Sequence[Item]) -> None:
        """After an undo, what had become moot may stand again too."""
        # Their kind may have been looked at afresh since, and then their successors stand.
        standing = {item.finding.key: item for item in self.items}
        items = [standing.get(i.finding.key, i) if id(i) in self._gone else i for i in items]
        ids = set(map(id, items))
        self._gone = {
            key: obsolete for key, obsolete in self._gone.items() if not obsolete and key not in ids
        }
        self._ask(items[0])

    def replace(self, kind: ReviewKind, items: Sequence[Item]) -> None:
        """Take a fresh look at one kind, and stay at the same place in it."""
        old = [item for item in self.items if item.kind == kind]
        place = next((i for i, item in enumerate(old) if item is self.item), 0)
        at = next((i for i, item in enumerate(self._all) if item.kind == kind), len(self._all))
        self._gone |= dict.fromkeys(map(id, old), False)
        self._all[at:at] = items
        self.item = items[min(place, len(items) - 1)] if items else self.item
        self.advance()

    def unbundle(self, item: Item) -> None:
        """Put the members of a bundle in its place."""
        at = next(i for i, other in enumerate(self._all) if other is item)
        members = [Item(item.kind, finding) for finding in item.finding.members]
        self._all[at : at + 1] = members
        self._ask(members[0])

    def choose_cursor(self) -> None:
        if self._shown and isinstance(row := self._shown[self.cursor], Item):
            self.item = row

    def is_stop(self, row: int) -> bool:
        return isinstance(self._shown[row], Item)

    def draw(self, row: int, width: int) -> list[Text]:
        item = self._shown[row]
        if not isinstance(item, Item):
            title, count = safe_text(item[0], "heading"), safe_text(f" {item[1]}", "muted")
            heading = join_text(fit_width(title, width - count.cell_len), count)
            return [Text(), heading] if row else [heading]
        skipped = item.finding.key in self._review.skipped
        has_no_title = item.kind.follows or item.kind.asks_if_true
        where = f"{stem(item.finding.path)}  " if has_no_title and item.finding.path else ""
        lead = safe_text(f"skipped · {where}" if skipped else where, "muted")
        text = inline(item.finding.message[:200])
        text.style = "muted" if skipped else ""
        return [fit_width(join_text(lead, text), width)]

    def _ask(self, item: Item | None) -> None:
        moved, self.item, self._shown = item is not self.item, item, []
        for kind, group in groupby(self.items, lambda item: item.kind):
            members = list(group)
            self._shown += [(kind.heading or kind.title, len(members)), *members]
        self.cursor = next((i for i, row in enumerate(self._shown) if row is item), 0)
        self.changed(self.cursor if moved else None)
