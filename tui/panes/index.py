"""The index pane: the entries of a place, inbox items, or search results."""

import re
from bisect import bisect
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from memtend.core.loading.loaded import tokens_at_start
from memtend.core.text.card import Card
from memtend.core.text.names import counted, folder_of
from memtend.core.view import View
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.masking import mask_secrets
from memtend.tui.panes import index_columns as columns
from memtend.tui.panes.hit_rows import hit_lines
from memtend.tui.panes.index_columns import ORDERS, Column, without_markup
from memtend.tui.panes.places import LOADS, TreePlace
from memtend.tui.rows import Rows

if TYPE_CHECKING:
    from memtend.core.loading.loaded import Loaded
    from memtend.core.search.hits import Hit

_AGE, _GAP = 7, 2  # Columns.
_LEAST_DESCRIPTION = 16  # Columns. Less of one, beside its title, says nothing.
_LETTERS_AND_DIGITS = re.compile(r"[a-zA-Z][^\w\s]?\d|\d[a-zA-Z]")
_TALL = 24  # Lines. From this height, even a long list has two lines for an entry.


class IndexPane(Rows):
    """The cursor never changes entry by itself.

    When the list is made again without the cursor's entry, that row is *held*: it stays until the
    cursor leaves it. If its file has gone, the row is blank and no key has an entry to act on.
    """

    def __init__(self) -> None:
        super().__init__("index")
        self.cards: list[Card] = []
        self.hits: list[Hit] = []  # Beside `cards`, for search results and inbox items.
        self.marked: set[str] = set()
        self.severities: dict[str, str] = {}  # The worst severity among each file's findings.
        self.in_doubt: set[str] = set()  # The files with a line that may no longer be true.
        self.unseen: set[str] = set()  # The files that others have changed since the review.
        self.order = ""  # One of ORDERS, once a person has chosen it.
        self.shown_order = "name"
        self._title = self._empty = ""
        self._detail: Column | None = None
        self._detail_room, self._is_diary = 0, False
        self._age: Column | None = None
        self._pinned: dict[str, Text] = {}  # The always-loaded files, each with its size.
        self._uncounted: list[int] | None = None  # In a list of entries: the rows of other files.
        self._view: View | None = None
        self._held: int | None = None
        self._stays = False
        self._loaded: dict[str, Loaded] = {}  # In “Loads at start”, by path.

    @property
    def count(self) -> int:
        return len(self.cards)

    @property
    def card(self) -> Card | None:
        if not self.cards or self._is_gone(self.cursor):
            return None
        return self.cards[self.cursor]

    @property
    def hit(self) -> "Hit | None":
        return self.hits[self.cursor] if self.hits and self.cursor != self._held else None

    @property
    def places(self) -> list[tuple[str, int | None]]:
        """The path of each row but a held one, with its line if it is a hit."""
        rows = [row for row in range(self.count) if row != self._held]
        return [(self.cards[row].path, self.hits[row].line if self.hits else None) for row in rows]

    @property
    def position(self) -> str:
        """Where the cursor is. Among entries, an index file is listed but is not counted."""
        if self._uncounted is None:
            return f"{self.cursor + 1:,} of {self.count:,}"
        total = self.count - len(self._uncounted)
        if self.cursor in self._uncounted:
            return counted(total, "entry", "entries")
        return f"{self.cursor + 1 - bisect(self._uncounted, self.cursor):,} of {total:,}"

    def on_resize(self) -> None:
        self.changed()  # The height decides how many lines a row has.

    def show(self, view: View, place: TreePlace, cards: list[Card], title: str, empty: str) -> None:
        """List files, with those that the agent always loads on top."""
        loaded = view.layout.always_loaded(view)
        rest = [card for card in cards if card.path not in loaded] if loaded else cards
        pinned = [card for card in map(view.card, loaded) if card and card in cards]
        self._pinned = {card.path: columns.size_note(view, card.path) for card in pinned}
        self._is_diary = columns.is_diary(rest)
        self.shown_order = self.order or ("date" if self._is_diary else "name")
        order = ORDERS[self.shown_order]
        if self._is_diary and self.shown_order == "date":
            order = columns.DIARY_ORDER
        rest = columns.in_order(view, rest, order)
        self._detail = columns.detail_column(view, place, rest)
        self._detail_room = columns.room_for(self._detail, rest) if self._detail else 0
        self._age = columns.day_column(view) if self._is_diary else columns.age_column(view, rest)
        self._show(view, pinned + rest, [], title, empty, start=len(pinned) if rest else 0)
        if not place.lists_any_file:
            self._find_uncounted()
        if len(rest) > 1:
            self.border_title = safe_text(f"{title} · {order.label}")

    def show_loaded(self, view: View, files: "Sequence[Loaded]") -> None:
        from memtend.tui.panes.loaded_rows import loaded_cards

        loaded = loaded_cards(view, files)
        tokens = tokens_at_start(loaded.values())
        self._show(view, list(loaded), [], LOADS.title, "Nothing is known to be loaded.")
        self._loaded = {card.path: one for card, one in loaded.items()}
        self.border_title = safe_text(f"{LOADS.title} · about {tokens:,} tokens · W shows all")

    def show_hits(self, view: View, hits: "list[Hit]", title: str, empty: str) -> None:
        found = [(card, hit) for hit in hits if (card := view.card(hit.path))]
        self._show(view, [card for card, _ in found], [hit for _, hit in found], title, empty)

    def stay(self) -> None:
        """Keep the cursor's entry in the next list, even if that has another title."""
        self._stays = True

    def start_over(self) -> None:
        """Put the cursor on the first entry of the next list, even if that has the same title."""
        self.cards, self.cursor = [], 0

    def follow_move(self, moved: Card) -> None:
        """The cursor's entry has a new path."""
        self.cards[self.cursor] = moved

    def move(self, how: str) -> None:
        super().move(how)
        held = self._held
        if held is not None and held != self.cursor:
            del self.cards[held], self.hits[held : held + 1]
            self._held = None
            if self._uncounted is not None:
                self._find_uncounted()
            self.changed(self.cursor - 1 if held < self.cursor else self.cursor)

    def select(self, path: str) -> bool:
        row = next((i for i, card in enumerate(self.cards) if card.path == path), None)
        if row is not None:
            self.go(row)
        return row is not None

    def toggle_mark(self) -> None:
        if self.card:
            self.marked ^= {self.card.path}

    def is_marked(self, row: int) -> bool:
        return self.cards[row].path in self.marked

    def when_empty(self) -> str:
        return self._empty

    def draw(self, row: int, width: int) -> list[Text]:
        card = self.cards[row]
        if self._is_gone(row):  # It has no name, for it may have been purged.
            return [safe_text("(gone)", "muted")]
        if self.hits:
            assert self._view is not None
            place = "instructions" if card.role == "instructions" else folder_of(card.path)
            return hit_lines(self, self._view, self.hits[row], place, width)
        if card.path in self._loaded and self._view:
            from memtend.tui.panes.loaded_rows import draw_loaded

            name = self._view.name_of(card.path)
            return draw_loaded(name, self._loaded[card.path], self._flags(card), width)
        return self._file(card, width)

    def _flags(self, card: Card) -> Text:
        doubt = safe_text("?" if card.doubts else " ", "warning")
        if card.problem or card.path in self.severities or card.path in self.in_doubt:
            doubt = safe_text("!", self.severities.get(card.path, "warning"))
        return join_text(doubt, safe_text("●" if card.path in self.unseen else " ", "accent"))

    def _file(self, card: Card, width: int) -> list[Text]:
        """The title has first call on the room. The detail and the description get what is left."""
        if card.path in self._pinned:
            tail = join_text(" ", self._pinned[card.path], " ", self._flags(card))
            return [join_text(fit_width(safe_text(card.path, "title"), width - len(tail)), tail)]
        age = safe_text(self._age(card).rjust(_AGE) if self._age else "", "muted")
        tail = join_text(age, " ", self._flags(card))
        room = width - tail.cell_len
        if card.role == "entry":
            title = without_markup(columns.diary_title(card) if self._is_diary else card.title)
            column = self._detail if room >= self._detail_room + _GAP else None
            detail = without_markup(column(card) if column else "", "muted")
        else:
            name = self._view.name_of(card.path) if self._view else card.path
            title, detail = safe_text(name, "muted"), safe_text(card.role, "muted")
        if title.cell_len + _GAP + detail.cell_len > room:
            detail = Text()
        about = without_markup(self._description(card), "muted")
        if about.plain == title.plain:
            about = Text()
        room -= detail.cell_len
        below = []
        if self.size.height >= min(_TALL, 2 * self.count):
            title, *more = self.wrapped(title, room) if title.cell_len > room else [title]
            title.rstrip()
            below = [text for text in (_rejoined(more), about) if text]
        elif about and room - title.cell_len - 2 * _GAP >= _LEAST_DESCRIPTION:
            title = fit_width(join_text(title, " " * _GAP, about), room - _GAP)
        first = join_text(fit_width(title, room), detail, tail)
        return [first, *(fit_width(join_text("  ", text), width) for text in below)]

    def _description(self, card: Card) -> str:
        """It may repeat a secret without its label. Only a likely word has the file read."""
        view = self._view if _LETTERS_AND_DIGITS.search(card.description) else None
        return mask_secrets(card.description, view.optional_document(card.path) if view else None)

    def _show(
        self,
        view: View,
        cards: list[Card],
        hits: "list[Hit]",
        title: str,
        empty: str,
        start: int = 0,
    ) -> None:
        """The cursor stays on its entry if the list is of the same thing, else goes to `start`."""
        stays = bool(self.cards) and (self._stays or self._title == title)
        self._title, self._stays, self._held = title, False, None
        row = self._row_in(cards, hits) if stays else start
        if row is None:
            row = min(self.cursor, len(cards))
            self._hold(view, cards, hits, row)
        self.cards, self.hits, self._empty, self._uncounted = cards, hits, empty, None
        self._view, self._loaded = view, {}
        self.marked &= view.cards.keys() | view.instructions.keys()
        self.border_title = safe_text(title)
        self.changed(None if stays and row == self.cursor else row, from_top=not stays)

    def _find_uncounted(self) -> None:
        self._uncounted = [row for row, card in enumerate(self.cards) if not card.is_entry]

    def _row_in(self, cards: list[Card], hits: "list[Hit]") -> int | None:
        """Find the cursor's entry in a new list. An inbox file has a row for each of its items."""
        path = self.cards[self.cursor].path
        rows = [row for row, card in enumerate(cards) if card.path == path]
        if hits and self.hits:
            snippet = self.hits[self.cursor].snippet
            rows = [row for row in rows if hits[row].snippet == snippet] or rows
        return min(rows, key=lambda row: abs(row - self.cursor), default=None)

    def _hold(self, view: View, cards: list[Card], hits: "list[Hit]", row: int) -> None:
        """Put the cursor's entry into a new list that lacks it."""
        from memtend.core.search.hits import Hit

        old = self.cards[self.cursor]
        card = view.card(old.path)
        if card is None and not cards:
            return  # There is no neighbour to land on.
        if hits or (self.hits and not cards):
            hits.insert(row, Hit(old.path, (card or old).title, 0, "It no longer matches.", 0))
        cards.insert(row, card or old)
        self._held = row

    def _is_gone(self, row: int) -> bool:
        return row == self._held and not (self._view and self._view.card(self.cards[row].path))


def _rejoined(lines: list[Text]) -> Text:
    return safe_text(" ".join(line.plain.strip() for line in lines))
