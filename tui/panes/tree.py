"""The tree pane: All, the inbox, folders and tags."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from rich.text import Text

from memtend.core.text.card import Card
from memtend.core.text.names import folder_of
from memtend.core.view import View
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.rows import Rows


class Place(NamedTuple):
    kind: Literal["loads", "all", "inbox", "folder", "tags", "tag", "tier"]
    name: str = ""

    @property
    def title(self) -> str:
        if self.kind == "loads":
            return "Loads at start"
        return f"#{self.name}" if self.kind == "tag" else self.name or self.kind.capitalize()

    def cards(self, view: View) -> list[Card]:
        cards = view.cards.values()
        if self.kind == "folder":
            return [card for card in cards if card.path.startswith(f"{self.name}/")]
        if self.kind == "tier":
            return [card for card in cards if view.layout.tier(card.path) == self.name]
        if self.kind == "tag":
            return [card for card in cards if self.name in card.tag_lines.lower().splitlines()]
        return [c for c in cards if c.role != "inbox" and (self.kind == "all" or c.tag_lines)]


ALL, INBOX, TAGS = Place("all"), Place("inbox"), Place("tags")
LOADS = Place("loads")


class _Node(NamedTuple):
    place: Place
    total: int | None
    depth: int = 0
    folds: bool = False


def folder_sizes(view: View) -> Counter[str]:
    """Count the entries in each folder, at any depth."""
    entries = [card for card in view.cards.values() if card.role == "entry"]
    sizes: Counter[str] = Counter()
    for folder, count in Counter(folder_of(card.path) for card in entries).items():
        while folder:
            sizes[folder] += count
            folder = folder_of(folder)
    return sizes


class TreePane(Rows):
    def __init__(self) -> None:
        super().__init__("tree", active=False)
        self.border_title = "Tree"
        self.entries = self.waiting = 0
        self._branches = [_Node(ALL, 0)]
        self._inbox_and_tiers: list[_Node] = []
        self._loads: list[_Node] = []
        self._open: set[Place] = set()
        self._cards: Iterable[Card] = ()
        self._folders: Counter[str] = Counter()

    @property
    def place(self) -> Place:
        return self._branches[self.cursor].place

    @property
    def count(self) -> int:
        return len(self._branches)

    def load(self, view: View, waiting: int) -> None:
        self._cards = view.cards.values()
        self.entries = sum(card.role == "entry" for card in self._cards)
        self.waiting = waiting
        tiers = (Place("tier", name) for name in view.layout.tiers)
        self._inbox_and_tiers = [_Node(INBOX, self.waiting)] if view.layout.inbox else []
        self._inbox_and_tiers += [_Node(tier, len(tier.cards(view))) for tier in tiers]
        always = [card for card in view.instructions.values() if card.loads == "always"]
        count = len(always) + len(view.layout.always_loaded(view))
        self._loads = [_Node(LOADS, count)] if count or view.instructions else []
        self._folders = folder_sizes(view)
        tops = [Place("folder", name) for name in self._folders if "/" not in name]
        if len(tops) == 1 and len(self._branches) == 1:  # At the start, a lone folder is unfolded.
            self._open.update(tops)
        self._rebuild()

    def select(self, place: Place) -> None:
        places = [node.place for node in self._branches]
        self.changed(places.index(place if place in places else ALL))

    def unfold_to(self, place: Place) -> None:
        """Select a place, though it be in a folded one."""
        if place.kind == "tag":
            self._open.add(TAGS)
        above = place.name if place.kind == "folder" else ""
        while above := folder_of(above):
            self._open.add(Place("folder", above))
        self._rebuild()
        self.select(place)

    def toggle(self) -> bool:
        """Fold or unfold the node, if it can be."""
        if folds := self._branches[self.cursor].folds:
            self._open ^= {self.place}
            self._rebuild()
        return folds

    def draw(self, row: int, width: int) -> list[Text]:
        place, total, depth, folds = self._branches[row]
        arrow = "  "
        if folds:
            arrow = "▾ " if place in self._open else "▸ "
        name = place.name.rpartition("/")[2] if place.kind == "folder" else place.title
        figure = "" if total is None else f" {total:,}"
        label = safe_text(name, "title" if place.kind not in ("folder", "tag") else "")
        label = join_text("  " * depth, safe_text(arrow, "muted"), label)
        due = place == INBOX and total
        return [
            join_text(
                fit_width(label, width - len(figure)),
                safe_text(figure, "warning" if due else "muted"),
            )
        ]

    def _rebuild(self) -> None:
        place, children = self.place, dict[str, list[str]]()
        for folder in sorted(self._folders, key=str.lower):
            children.setdefault(folder_of(folder), []).append(folder)

        def below(parent: str, depth: int) -> Iterator[_Node]:
            for folder in children.get(parent, ()):
                yield _Node(
                    Place("folder", folder), self._folders[folder], depth, folder in children
                )
                if Place("folder", folder) in self._open:
                    yield from below(folder, depth + 1)

        self._branches = [
            *self._loads,
            _Node(ALL, self.entries),
            *self._inbox_and_tiers,
            *below("", 0),
        ]
        if any(card.tag_lines for card in self._cards):
            self._branches.append(_Node(TAGS, None, folds=True))
        if TAGS in self._open:
            tags = Counter(
                tag for card in self._cards for tag in set(card.tag_lines.lower().splitlines())
            )
            ranked = sorted(tags.items(), key=lambda pair: (-pair[1], pair[0]))
            self._branches += [_Node(Place("tag", tag), count) for tag, count in ranked]
        self.select(place)
