"""Search as you type. Keys never wait for it: only the latest query runs, off the UI's thread."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from textual.containers import Container
from textual.widget import Widget
from textual.widgets import Input, Static

from memtend.core.broker import Broker
from memtend.core.search.as_of import AsOf
from memtend.core.text.names import fold
from memtend.tui.panes.index import IndexPane
from memtend.tui.panes.places import ALL
from memtend.tui.screens.base import BaseScreen
from memtend.tui.threads import run_detached

if TYPE_CHECKING:
    from memtend.core.search.hits import Hit

_FIRST_HITS, _GROWTH = 60, 4
_NEAR_END = 10  # Rows.
_HINT = 'words, "a phrase", prefix*, tag: type: in: source:, -in: to exclude'
_NO_HITS = "Nothing found.\nTry other words, or press esc."


class SearchBar:
    """It puts its results in the index pane, and then calls `on_results`."""

    def __init__(
        self,
        screen: BaseScreen[None],
        broker: Broker,
        index: IndexPane,
        on_results: Callable[[], None],
    ) -> None:
        self._screen, self._broker = screen, broker
        self._index, self._on_results = index, on_results
        self._input: Input | None = None  # It is made on first use, for a quicker start.
        self.field: Input | None = None  # The same, while it is being typed in.
        self.query = ""
        self.missed = ""  # The last words that found nothing.
        self._as_of: AsOf | None = None
        self._again = False
        self._hits: list[Hit] = []
        self._listed = ""  # The query whose results are in the index pane.
        self._limit = _FIRST_HITS
        self._may_be_more = False
        self._extends = False  # The next search only adds to `_hits`.
        self._quiet = asyncio.Event()
        self._quiet.set()

    @property
    def has_more(self) -> bool:
        """Whether there may be hits that are not listed yet."""
        return self._may_be_more and self.query == self._listed

    async def open(self, before: Widget, text: str | None) -> None:
        """Show the field above the widget `before`, with the last query or else this text."""
        if self._input is None:
            self._input = Input(placeholder=_HINT, max_length=2000, select_on_focus=False)
            self._input.cursor_blink = False
            bar = Container(Static(" / "), self._input, id="searchbar")
            await self._screen.mount(bar, before=before)
        self.field = self._input
        self._screen.query_one("#searchbar").display = True
        self._screen.set_focus(self.field)
        if text is not None:
            with self.field.prevent(Input.Changed):
                self.field.value = text
            self.set_query(text)
        self.field.select_all()

    async def wait_for_hits(self) -> None:
        await self._quiet.wait()

    def leave(self) -> None:
        """Stop typing, and keep the results."""
        if self.field:
            self.field = None
            self._screen.set_focus(None)
        if self._input and not self.query:
            self._screen.query_one("#searchbar").display = False

    def close(self) -> None:
        self.query = self._listed = ""
        self._may_be_more = False
        self.leave()
        if self._input:
            with self._input.prevent(Input.Changed):
                self._input.value = ""

    def set_query(self, text: str) -> None:
        self.query, self._limit = text if text.strip() else "", _FIRST_HITS
        if not self.query:
            self._listed, self._may_be_more = "", False

    def run(self, as_of: AsOf | None) -> None:
        """Search for the query. One or two letters only match the start of a word in a title."""
        short = fold(self.query.strip())
        if len(short) < 3 and short.isascii() and short.isalpha():
            view = self._broker.view
            cards = [card for card in ALL.cards(view) if f" {short}" in f" {fold(card.title)}"]
            if cards:
                self._begin_listing(may_be_more=False)
                self._index.show(view, ALL, cards, f"Names with “{short}”", _NO_HITS)
                self._on_results()
                return
        self._as_of, self._extends = as_of, False
        self._start()

    def fetch_more_near_end(self) -> None:
        if not (self.has_more and self._quiet.is_set()):
            return
        last_seen = max([self._index.cursor, *self._index.rows_in_view])
        if last_seen + _NEAR_END >= self._index.count:
            self._limit, self._extends = self._limit * _GROWTH, True
            self._start()

    def _start(self) -> None:
        self._again = True
        if self._quiet.is_set():
            self._quiet.clear()
            self._screen.app.background(self._search())

    async def _search(self) -> None:
        try:
            while self._again:
                self._again, query, limit = False, self.query, self._limit
                hits, spellings = await run_detached(partial(self._find, query, limit))
                if query and query == self.query:
                    self._begin_listing(may_be_more=len(hits) >= limit)
                    self._hits = _extended(self._hits, hits) if self._extends else hits
                    self._show(query, self._hits, spellings)
        finally:
            self._quiet.set()

    def _find(self, query: str, limit: int) -> "tuple[list[Hit], list[str]]":
        hits = self._broker.search(
            query, limit, refresh=False, wait=False, typing=True, as_of=self._as_of
        )
        view = self._broker.view
        if view.instructions and not self._as_of:
            from memtend.core.search.instruction_hits import with_instruction_hits

            hits = with_instruction_hits(view, hits, query, limit, typing=True)
        return hits, [] if hits else self._broker.suggest(query)

    def _begin_listing(self, *, may_be_more: bool) -> None:
        if self.query == self._listed:
            self._index.stay()
        self._listed, self._may_be_more = self.query, may_be_more

    def _show(self, query: str, hits: "list[Hit]", spellings: list[str]) -> None:
        # Rubbing a word out passes through its beginnings, which are no new misses.
        if not hits and ":" not in query and not self.missed.startswith(query.strip()):
            self.missed = query.strip(' "*')
        empty = _NO_HITS
        if spellings:
            empty += f"\n\nPerhaps: {', '.join(spellings)}"
        self._index.show_hits(self._broker.view, hits, f"Search: {query}", empty)
        self._on_results()


def _extended(listed: "list[Hit]", found: "list[Hit]") -> "list[Hit]":
    """A longer search ranks afresh. What is listed keeps its order, so that no hit is passed by."""
    paths = {hit.path for hit in listed}
    return listed + [hit for hit in found if hit.path not in paths]
