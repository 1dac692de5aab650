"""Searching all stores as you type, with the hit shown in its entry."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input

from memtend.core.broker import Broker
from memtend.core.recall.all_stores import search_all
from memtend.core.search.hits import Hit
from memtend.core.text.names import counted
from memtend.tui.drawing import safe_text
from memtend.tui.flows.context import OtherStore, StoreHit
from memtend.tui.keys import CANCEL, Key
from memtend.tui.panes.entry import EntryPane
from memtend.tui.panes.entry_renderer import EntryRenderer
from memtend.tui.panes.hit_rows import hit_lines
from memtend.tui.rows import Rows
from memtend.tui.screens.session import SessionScreen
from memtend.tui.threads import run_detached

_MOST_HITS = 60


class _Hits(Rows):
    def __init__(self) -> None:
        super().__init__("list")
        self.all: list[tuple[Broker, Hit]] = []
        self.names: dict[Broker, str] = {}
        self.empty = ""

    @property
    def count(self) -> int:
        return len(self.all)

    def when_empty(self) -> str:
        return self.empty

    def draw(self, row: int, width: int) -> list[Text]:
        broker, hit = self.all[row]
        return hit_lines(self, broker.view, hit, self.names[broker], width)


class SearchAll(SessionScreen[OtherStore]):
    def __init__(self, brokers: Sequence[Broker], query: str = "") -> None:
        super().__init__("Search all stores")
        self.add_class("-search")
        self._brokers, self._hits, self._entry = brokers, _Hits(), EntryPane()
        self._input = Input(query, placeholder=f"Search {counted(len(brokers), 'store')}")
        self._input.cursor_blink = False
        self._shown_for = ""  # The query that the hits are of.

    def body(self) -> ComposeResult:
        yield self._input
        yield Container(self._hits, self._entry, id="columns")

    def on_mount(self) -> None:
        self._hits.names = {broker: self.app.name_of(broker) for broker in self._brokers}
        self.app.background(self._index())

    @property
    def keys(self) -> Sequence[Key]:
        return Key("open", "enter", "open it in its store"), CANCEL

    @property
    def field(self) -> Input:
        return self._input

    @property
    def rows(self) -> Rows:
        return self._hits

    def on_input_changed(self, event: Input.Changed) -> None:
        self._hits.empty = "Searching…" if event.value.strip() else ""
        self._hits.refresh()
        self.app.background(self._search())

    def moved(self) -> None:
        broker, hit = self._hits.all[self._hits.cursor] if self._hits.all else (None, None)
        doc = broker.view.optional_document(hit.path) if broker and hit else None
        if broker and hit and doc:
            self._entry.path = None  # Another store may have a file of this name.
            self._entry.show(EntryRenderer(self._entry, broker.view, doc, hit.marks, ()), hit.line)
        else:
            self._entry.show_nothing(None, "")

    async def do_open(self) -> None:
        if self._shown_for != self._input.value.strip():
            await self._search()
        if self._hits.all:
            broker, hit = self._hits.all[self._hits.cursor]
            found = StoreHit(self._shown_for, hit.path, hit.line)
            self.answer(OtherStore(broker.root, broker.layout.name, found))

    async def _index(self) -> None:
        """Until a store is indexed, its titles and descriptions answer for it."""
        for broker in self._brokers:
            await run_detached(partial(broker.update_index, semantic=False))
        await self._search()

    async def _search(self) -> None:
        query = self._input.value.strip()
        search = partial(search_all, self._brokers, query, _MOST_HITS, wait=False, typing=True)
        hits, problems = await run_detached(search) if query else ([], [])
        if query != self._input.value.strip() or not self.is_attached:
            return
        stays = query == self._shown_for and bool(self._hits.cursor)
        if not stays:
            self._shown_for, self._hits.all = query, hits
            self._hits.empty = "Nothing found." if query else ""
            self._hits.changed(0, from_top=True)
            self.moved()
        said = " ".join(problems) or (counted(len(hits), "hit") if query else "")
        self.header.show(
            self.header.left, safe_text(f"{said} ", "warning" if problems else "muted")
        )
