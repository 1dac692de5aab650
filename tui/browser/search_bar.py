"""Search as you type. Keys never wait for it: only the latest query runs, off the UI's thread."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from textual.containers import Container
from textual.widgets import Input, Static

from memtend.core.text.names import fold
from memtend.tui.background import run_detached
from memtend.tui.panes.tree import ALL

if TYPE_CHECKING:
    from memtend.core.search.hits import Hit
    from memtend.tui.screens.browser import Browser

_LIMIT = 60
_HINT = 'words, "a phrase", prefix*, tag: type: in: source:'
_NO_HITS = "Nothing found.\nTry other words, or press esc."


class Searching:
    def __init__(self, browser: "Browser") -> None:
        self._browser = browser
        self._input: Input | None = None
        self.field: Input | None = None  # While it is being typed in.
        self.query = ""
        self.missed = ""  # The last words that found nothing.
        self._again = False
        self._quiet = asyncio.Event()
        self._quiet.set()

    async def open(self, text: str | None = None) -> None:
        """Start typing: over the last query, or with this text."""
        browser = self._browser
        if self._input is None:
            self._input = Input(placeholder=_HINT, max_length=2000, select_on_focus=False)
            self._input.cursor_blink = False
            bar = Container(Static(" / "), self._input, id="searchbar")
            await browser.mount(bar, before=browser.status.footer)
        self.field = self._input
        browser.query_one("#searchbar").display = True
        browser.set_focus(self.field)
        browser.activate(browser.index)
        browser.jobs.sweep()
        if text is not None:
            with self.field.prevent(Input.Changed):
                self.field.value = text
            self.changed(text)
        self.field.select_all()

    async def done(self) -> None:
        """Wait for the hits, and go on to browse them."""
        await self._quiet.wait()
        self.leave()
        self._browser.show_status()

    def leave(self) -> None:
        """Stop typing, and keep the results."""
        if self.field:
            self.field = None
            self._browser.set_focus(None)
        if self._input and not self.query:
            self._browser.query_one("#searchbar").display = False

    def close(self) -> None:
        self.query = ""
        self.leave()
        if self._input:
            with self._input.prevent(Input.Changed):
                self._input.value = ""

    def changed(self, text: str) -> None:
        self.query = text if text.strip() else ""
        self._browser.list_entries()

    def run(self) -> None:
        browser, short = self._browser, fold(self.query.strip())
        if len(short) < 3 and short.isascii() and short.isalpha():
            view = browser.broker.view
            cards = [card for card in ALL.cards(view) if f" {short}" in f" {fold(card.title)}"]
            if cards:
                browser.index.show(view, ALL, cards, f"Names with “{short}”", _NO_HITS)
                browser.show_entry()
                return
        self._again = True
        if self._quiet.is_set():
            self._quiet.clear()
            browser.shell.background(self._search())

    async def _search(self) -> None:
        browser = self._browser
        try:
            while self._again:
                self._again, query = False, self.query
                hits, spellings = await run_detached(partial(self._hits, query))
                if query == self.query and query:
                    # Rubbing a word out passes through its beginnings, which are no new misses.
                    if not hits and ":" not in query and not self.missed.startswith(query.strip()):
                        self.missed = query.strip(' "*')
                    empty = _NO_HITS + (f"\n\nPerhaps: {', '.join(spellings)}" if spellings else "")
                    browser.index.show_hits(browser.broker.view, hits, f"Search: {query}", empty)
                    browser.show_entry()
        finally:
            self._quiet.set()

    def _hits(self, query: str) -> "tuple[list[Hit], list[str]]":
        broker, day = self._browser.broker, self._browser.as_of
        hits = broker.search(query, _LIMIT, refresh=False, wait=False, typing=True, as_of=day)
        return hits, [] if hits else broker.suggest(query)
