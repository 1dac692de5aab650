"""The index pane: the entries of a place, inbox items, or search results."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from rich.text import Text

from memtend.core.text.blocks import cells
from memtend.core.text.card import Card
from memtend.core.text.names import fold, folder_of, name_key
from memtend.core.text.secrets import secret_values
from memtend.core.view import View
from memtend.tui.drawing import fit_width, join_text, mask_secrets, safe_text
from memtend.tui.markdown import highlighted
from memtend.tui.panes.tree import LOADS, Place
from memtend.tui.rows import Rows

if TYPE_CHECKING:
    from memtend.core.loading.loaded import Loaded
    from memtend.core.search.hits import Hit

ORDERS: dict[str, Callable[[Card], Any]] = {
    "name": lambda card: fold(card.title),
    "date": lambda card: card.updated,
    "path": lambda card: card.path.lower(),
}
_AGE = 7


def age(day: str, today: date) -> str:
    """Say in a few characters how long ago a day was."""
    if not day:
        return ""
    days = (today - date.fromisoformat(day)).days
    if days <= 0:
        return "today" if days == 0 else "ahead"
    if days < 60:
        return f"{days} d"
    return f"{days // 30} mo" if days < 730 else f"{days // 365} y"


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
        self.order = "name"
        self._title = self._empty = ""
        self._column: tuple[str, Callable[[Card], str]] = ("", lambda card: "")
        self._today, self._widest = date.min, 0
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

    def show(self, view: View, place: Place, cards: list[Card], title: str, empty: str) -> None:
        live, archived, others = list[Card](), list[Card](), list[Card]()
        is_archived = view.layout.is_archived
        for card in cards:
            if card.role != "entry":
                others.append(card)
            elif is_archived(card.path):
                archived.append(card)
            else:
                live.append(card)
        for group in (live, archived, others):
            group.sort(key=ORDERS[self.order], reverse=self.order == "date")
        cards = live + archived + others
        self._column = name, value = _column(view, place, cards)
        self._widest = min(max(len(name) + 2, *(len(value(card)) for card in cards[:200]), 7), 24)
        self._show(view, cards, [], title, empty)

    def show_loaded(self, view: View, files: "Sequence[Loaded]") -> None:
        from memtend.tui.panes.loaded_rows import loaded_cards

        loaded = loaded_cards(view, files)
        tokens = sum(one.tokens for one in loaded.values() if one.when == "always")
        self._show(view, list(loaded), [], LOADS.title, "Nothing is known to be loaded.")
        self._loaded = {card.path: one for card, one in loaded.items()}
        self.border_title = safe_text(f"{LOADS.title} · about {tokens:,} tokens · W shows all")

    def show_hits(self, view: View, hits: "list[Hit]", title: str, empty: str) -> None:
        found = [(card, hit) for hit in hits if (card := view.card(hit.path))]
        self._show(view, [card for card, _ in found], [hit for _, hit in found], title, empty)

    def stay(self) -> None:
        """Keep the cursor's entry in the next list, even if that has another title."""
        self._stays = True

    def follow_move(self, moved: Card) -> None:
        """The cursor's entry has a new path."""
        self.cards[self.cursor] = moved

    def move(self, how: str) -> None:
        super().move(how)
        held = self._held
        if held is not None and held != self.cursor:
            del self.cards[held], self.hits[held : held + 1]
            self._held = None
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

    def heading(self, width: int) -> Text | None:
        if self.hits or self._loaded:
            return None
        name, detail, updated = (
            label + (" ▾" if order == self.order else "")
            for label, order in (("Name", "name"), (self._column[0], "path"), ("Age", "date"))
        )
        return self._row(
            width, *(safe_text(label, "muted") for label in (name, detail, updated, ""))
        )

    def draw(self, row: int, width: int) -> list[Text]:
        card = self.cards[row]
        if self._is_gone(row):  # It has no name, for it may have been purged.
            return [safe_text("(gone)", "muted")]
        if self.hits:
            return self._hit(card, self.hits[row], width)
        name = safe_text(card.title) if card.role == "entry" else safe_text(card.path, "muted")
        detail = safe_text(self._column[1](card) if card.role == "entry" else card.role, "muted")
        flag = safe_text("?" if card.doubts or card.path in self.in_doubt else "", "warning")
        if card.problem or card.path in self.severities:
            flag = safe_text("!", self.severities.get(card.path, "warning"))
        if card.path in self._loaded and self._view:
            from memtend.tui.panes.loaded_rows import draw_loaded

            return draw_loaded(self._view.name_of(card.path), self._loaded[card.path], flag, width)
        return [
            self._row(width, name, detail, safe_text(age(card.updated, self._today), "muted"), flag)
        ]

    def _row(self, width: int, name: Text, detail: Text, updated: Text, flag: Text) -> Text:
        room = width - _AGE - 2
        second = min(room * 2 // 5, self._widest) if room >= 24 and self._column[0] else 0
        columns = (
            fit_width(name, room - second - 1),
            " ",
            fit_width(detail, second) if second else "",
        )
        return join_text(*columns, fit_width(updated, _AGE, right=True), " ", flag)

    def _hit(self, card: Card, hit: "Hit", width: int) -> list[Text]:
        docs = self._view.documents([card.path]) if self._view else ()
        known = [value for doc in docs for value in secret_values(doc.text)]
        if not hit.title:  # An inbox item.
            return self.wrapped(
                safe_text(mask_secrets(hit.snippet, known)), width, safe_text("• ", "muted")
            )[:3]
        folder = "instructions" if card.role == "instructions" else folder_of(card.path)
        place = f"past · {folder}" if hit.historical else folder
        where = safe_text(f" {place[: width // 2]}", "muted")
        title = fit_width(
            highlighted(safe_text(hit.title, "title"), hit.marks), width - where.cell_len
        )
        text = card.description or ", ".join(card.tags) if hit.snippet == hit.title else hit.snippet
        text = mask_secrets(text, known)
        first = min((at for mark in hit.marks if (at := text.find(mark)) >= 0), default=0)
        text = "…" + text[first - width // 2 :] if first > width else text
        lines = self.wrapped(
            highlighted(safe_text(text, "muted"), hit.marks, inside=True), width, "  "
        )
        return [join_text(title, where), *lines[: 2 if text else 0]]

    def _show(
        self, view: View, cards: list[Card], hits: "list[Hit]", title: str, empty: str
    ) -> None:
        """The cursor stays on its entry if the list is of the same thing, else goes to the top."""
        stays = bool(self.cards) and (self._stays or self._title == title)
        self._title, self._stays, self._held = title, False, None
        row = self._row_in(cards, hits) if stays else 0
        if row is None:
            row = min(self.cursor, len(cards))
            self._hold(view, cards, hits, row)
        self.cards, self.hits, self._empty, self._today = cards, hits, empty, view.today
        self._view, self._loaded = view, {}
        self.marked &= view.cards.keys() | view.instructions.keys()
        self.border_title = safe_text(title)
        self.changed(None if stays and row == self.cursor else row, from_top=not stays)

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


def _column(view: View, place: Place, cards: list[Card]) -> tuple[str, Callable[[Card], str]]:
    """The second column: the folder's own, from its index table; else the folder, or the type."""
    index = view.index_of(place.name) if place.kind == "folder" else None
    doc = view.optional_document(index)
    tables = doc.tables if doc else []
    name = next((table.columns[1] for table in tables if len(table.columns) > 2), "")
    if doc and name and name.lower() not in ("updated", "file"):
        rows = {link.key: cells(doc.lines[link.row]) for link in doc.links}
        if values := {key: row[1] for key, row in rows.items() if len(row) > 2}:
            return name, lambda card: values.get(name_key(card.path), "")
    typed = sum(bool(card.type) for card in cards[:200]) > min(len(cards), 200) / 2
    if not typed and any(folder_of(card.path) != place.name for card in cards):
        return "Folder", lambda card: folder_of(card.path).removeprefix(f"{place.name}/")
    return "Type" if any(card.type for card in cards) else "", lambda card: card.type
