"""The tree pane: what is loaded, what needs a person, and the store's own groups."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from memtend.core.text.card import Card
from memtend.core.text.names import folder_of
from memtend.core.view import View
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.panes.places import (
    ALL,
    CHANGED,
    INBOX,
    LOADS,
    NEEDS_A_LOOK,
    TAGS,
    TreePlace,
    folder_sizes,
)
from memtend.tui.rows import Rows

_FRAME, _WIDEST = 4, 32  # Columns: the borders, the gutter and the scroll bar; the whole pane.
_WAITING_STYLES = {NEEDS_A_LOOK: "warning", INBOX: "warning", CHANGED: "accent"}


class _Node(NamedTuple):
    place: TreePlace
    total: int | None
    depth: int = 0
    folds: bool = False


class TreePane(Rows):
    def __init__(self) -> None:
        super().__init__("tree", active=False)
        self.border_title = "Tree"
        self.entries = self.waiting = 0
        self._branches = [_Node(ALL, 0)]
        self._inbox_and_tiers: list[_Node] = []
        self._loads: list[_Node] = []
        self._types: list[_Node] = []
        self._found: dict[TreePlace, int | None] = {NEEDS_A_LOOK: None, CHANGED: None}
        self._has_folds = self.shows_inbox = False
        self._needed_width = 0
        self._open: set[TreePlace] = set()
        self._cards: Iterable[Card] = ()
        self._folders: Counter[str] = Counter()

    @property
    def place(self) -> TreePlace:
        return self._branches[self.cursor].place

    @property
    def count(self) -> int:
        return len(self._branches)

    def load(self, view: View, waiting: int) -> None:
        self._cards = view.cards.values()
        entries = view.entries()
        self.entries = len(entries)
        self.waiting = waiting
        tiers = (TreePlace("tier", name) for name in view.layout.tiers)
        self.shows_inbox = self.shows_inbox or waiting > 0  # Most agents never use one.
        self._inbox_and_tiers = [_Node(INBOX, waiting)] if self.shows_inbox else []
        for tier in tiers:
            total = sum(card.is_entry for card in tier.cards(view))
            self._inbox_and_tiers.append(_Node(tier, total))
        always = [card for card in view.instructions.values() if card.loads == "always"]
        count = len(always) + len(view.layout.always_loaded(view))
        had_loads = bool(self._loads)
        self._loads = [_Node(LOADS, count)] if count or view.instructions else []
        self._folders = folder_sizes(entries)
        tops = [TreePlace("folder", name) for name in self._folders if "/" not in name]
        is_flat = sum(self._folders[top.name] for top in tops) * 2 < self.entries
        types = Counter(card.type for card in entries if card.type) if is_flat else Counter[str]()
        self._types = [_Node(TreePlace("type", name), types[name]) for name in sorted(types)]
        if len(tops) == 1 and len(self._branches) == 1:  # At the start, a lone folder is unfolded.
            self._open.update(tops)
        self._rebuild()
        if self._loads and not had_loads and not view.layout.files.scope:  # There is nothing else.
            self.select(LOADS)

    def show_count(self, place: TreePlace, total: int) -> None:
        """Fill in a count that is found in the background. Until then it is blank."""
        if self._found[place] != total:
            self._found[place] = total
            self._branches = [
                node._replace(total=total) if node.place == place else node
                for node in self._branches
            ]
            self.changed()

    def fit(self, *, alone: bool) -> None:
        """Fill the screen if it is the only pane, or else take no more room than it needs."""
        self.styles.width = "1fr" if alone else self._needed_width

    def select(self, place: TreePlace) -> None:
        places = [node.place for node in self._branches]
        self.changed(places.index(place if place in places else ALL))

    def unfold_to(self, place: TreePlace) -> None:
        """Select a place, though it be in a folded one."""
        if place.kind == "tag":
            self._open.add(TAGS)
        above = place.name if place.kind == "folder" else ""
        while above := folder_of(above):
            self._open.add(TreePlace("folder", above))
        self._rebuild()
        self.select(place)

    def toggle(self) -> bool:
        """Fold or unfold the node, if it can be."""
        if folds := self._branches[self.cursor].folds:
            self._open ^= {self.place}
            self._rebuild()
        return folds

    def draw(self, row: int, width: int) -> list[Text]:
        node = self._branches[row]
        figure = "" if node.total is None else f" {node.total:,}"
        style = _WAITING_STYLES.get(node.place, "muted") if node.total else "muted"
        label = self._label(node)
        width = min(width, max(label.cell_len + len(figure), _WIDEST - _FRAME))
        return [join_text(fit_width(label, width - len(figure)), safe_text(figure, style))]

    def _label(self, node: _Node) -> Text:
        place = node.place
        arrow = "  " if self._has_folds else ""
        if node.folds:
            arrow = "▾ " if place in self._open else "▸ "
        name = place.name.rpartition("/")[2] if place.kind == "folder" else place.title
        label = safe_text(name, "" if place.kind in ("folder", "type", "tag") else "title")
        return join_text("  " * node.depth, safe_text(arrow, "muted"), label)

    def _measure(self) -> int:
        """Leave room for the row and the counts that come late, so that no pane jumps."""
        nodes = (_Node(LOADS, None), *self._branches)
        arrow = 2 if self._has_folds else 0
        names = (2 * node.depth + cell_len(node.place.title.rpartition("/")[2]) for node in nodes)
        figure = len(f" {max(self.entries, self.waiting, 10):,}")
        return min(_FRAME + arrow + max(names) + figure, _WIDEST)

    def _rebuild(self) -> None:
        place, children = self.place, dict[str, list[str]]()
        for folder in sorted(self._folders, key=str.lower):
            children.setdefault(folder_of(folder), []).append(folder)

        def below(parent: str, depth: int) -> Iterator[_Node]:
            for folder in children.get(parent, ()):
                yield _Node(
                    TreePlace("folder", folder), self._folders[folder], depth, folder in children
                )
                if TreePlace("folder", folder) in self._open:
                    yield from below(folder, depth + 1)

        self._branches = [
            *self._loads,
            _Node(ALL, self.entries),
            *(_Node(found, total) for found, total in self._found.items()),
            *self._inbox_and_tiers,
            *self._types,
            *below("", 0),
        ]
        if any(card.tag_lines for card in self._cards):
            self._branches.append(_Node(TAGS, None, folds=True))
        if TAGS in self._open:
            tags = Counter(
                tag for card in self._cards for tag in set(card.tag_lines.lower().splitlines())
            )
            ranked = sorted(tags.items(), key=lambda pair: (-pair[1], pair[0]))
            self._branches += [_Node(TreePlace("tag", tag), count) for tag, count in ranked]
        self._has_folds = any(node.folds for node in self._branches)
        self._needed_width = self._measure()
        self.select(place)
