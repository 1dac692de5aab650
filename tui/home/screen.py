"""The home screen: every store, with what needs the person in it."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from textual.app import ComposeResult

from memtend.core.broker import Broker
from memtend.core.discovery import FoundStore, discover, remember
from memtend.core.errors import MemtendError
from memtend.core.storage.home_paths import current_folder
from memtend.core.text.names import counted
from memtend.tui.diffs import text_lines
from memtend.tui.drawing import safe_text
from memtend.tui.flows.context import OtherStore, without_panes
from memtend.tui.home.store_rows import StoreRow, StoreRows, detail_lines
from memtend.tui.keys import ASK, CANCEL, HELP, Key
from memtend.tui.rows import Page, Rows
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.session import SessionScreen
from memtend.tui.threads import run_detached

Going = OtherStore | Literal["demo"]

_FOR_STORES = (
    Key("open", "enter l right", "open", "Open the store"),
    Key("review", "w", "review all", "Go through one review of all stores"),
    ASK._replace(help="Ask your agent to check what is due in this store; again, to stop it"),
    Key("search", "slash F", "search all", "Search all stores"),
    Key("forget", "x", "", "Take a folder that you once opened off this list"),
)
_OTHER = Key("other", "n", "other folder", "Open any folder, or start a store")
_BACK, _QUIT = Key("cancel", "escape o", "back"), Key("quit", "q", "quit")


class Home(SessionScreen[Going]):
    """It answers with where to go. What is slow to know is filled in once it is on show."""

    def __init__(self, rows: list[StoreRow], here: Broker | None = None) -> None:
        """`here` is the store that the browser has open beneath it."""
        super().__init__("memtend")
        self._list, self._here = StoreRows(rows), here
        self._detail = Page(id="detail")
        self._looks = 0  # A look gives up when it is no longer the latest.
        self._glanced = asyncio.Event()
        for at, row in enumerate(rows):
            if here and row.store and row.store.root == here.root:
                row.broker, self._list.cursor = here, at

    def body(self) -> ComposeResult:
        yield self._list
        yield self._detail

    def on_mount(self) -> None:
        self._list.go(self._list.cursor)
        self.call_after_refresh(self._look_again)  # The first frame comes first.

    def on_unmount(self) -> None:
        self._looks += 1
        in_use = self._here, self.app.asking and self.app.asking.run.broker
        for row in self._list.all:
            if row.broker and row.broker not in in_use:
                row.broker.close()

    @property
    def rows(self) -> Rows:
        return self._list

    @property
    def keys(self) -> Sequence[Key]:
        ways_out = (_QUIT._replace(label=""), _BACK) if self._here else (_QUIT,)
        return *(_FOR_STORES if self._list.all else ()), _OTHER, HELP, *ways_out

    def moved(self) -> None:
        rows = self._list.all[self._list.cursor : self._list.cursor + 1]
        self._detail.show([line for row in rows for line in detail_lines(row, self.app.dirs)])

    def take_news(self) -> None:
        if self.app.tell_outcome():
            self._look_again()
        self._show()

    async def do_open(self) -> None:
        from memtend.tui.home.opening import in_place

        store = self._list.all[self._list.cursor].store
        if store is None:
            await self._review(only_preferences=True)
        elif opened := await in_place(self.app, store):
            await self._go(OtherStore(opened.root, opened.layout))

    async def do_other(self) -> None:
        from memtend.tui.home.opening import choose_other

        chosen = await choose_other(self.app, demo=self._here is None)
        if isinstance(chosen, FoundStore):
            await self._go(OtherStore(chosen.root, chosen.layout))
        elif chosen:
            await self._go(chosen)

    async def do_review(self) -> None:
        await self._review(only_preferences=False)

    async def do_search(self) -> None:
        from memtend.tui.home.search import SearchAll

        if going := await self.app.ask(SearchAll(await self._brokers())):
            await self._go(going)

    async def do_ask(self) -> None:
        from memtend.tui.review.flows import ask

        await self._brokers()
        if broker := self._list.all[self._list.cursor].broker:
            await ask(without_panes(self.app, broker))
            self._look_again()
        else:
            self.app.toast("Choose a store to ask about.", "warning")

    async def do_forget(self) -> None:
        row, dirs = self._list.all[self._list.cursor], self.app.dirs
        found = {store.root for store in await asyncio.to_thread(discover, current_folder(), dirs)}
        if row.store is None or row.store.root in found:
            raise MemtendError("That is where an agent keeps its memory, so it stays listed.")
        remember(row.store.root, None, dirs)
        self._list.all.remove(row)
        self.app.toast(f"{row.name} is off the list, until you open it again. No file has changed.")
        self._show()

    async def _go(self, going: Going) -> None:
        asking = self.app.asking
        stays = self._here and going != "demo" and going[0] == self._here.root
        if asking and asking.is_running and not stays:
            lines = text_lines("Opening a store stops it. Finished slices are kept.", "")
            keys = Key("go", "enter", "open it"), CANCEL
            if not await self.app.ask(Notice("Your agent is still reading", lines, keys)):
                return
        self.answer(going)

    async def _review(self, *, only_preferences: bool) -> None:
        from memtend.tui.home.review import review_all

        self._looks += 1  # The review needs the processor.
        if brokers := await self._brokers():
            await review_all(self.app, brokers, only_preferences=only_preferences)
        self._look_again()

    async def _brokers(self) -> list[Broker]:
        """Those that can be read, as they are now."""
        await self._glanced.wait()
        rows = list(self._list.all)

        def refresh() -> None:
            for row in rows:
                if row.broker:
                    row.attempt(row.broker.refresh)

        await run_detached(refresh)
        return [row.broker for row in rows if row.broker and not row.problem]

    def _look_again(self) -> None:
        self._looks += 1
        self._glanced.clear()
        self.app.background(self._look(self._looks))

    async def _look(self, look: int) -> None:
        stores = [row for row in self._list.all if row.store]
        try:
            for row in stores:
                row.problem = ""
                await self._fill(row, partial(row.glance, self.app.dirs))
        finally:
            self._glanced.set()
        if look == self._looks:
            await self._find_preferences()
        for row in stores:
            if look == self._looks and not row.problem:
                await self._fill(row, row.look)

    async def _fill(self, row: StoreRow, work: Callable[[], None]) -> None:
        await run_detached(partial(row.attempt, work))
        self._show()

    async def _find_preferences(self) -> None:
        def find(brokers: list[Broker]) -> list[tuple[str, str]]:
            from memtend.core.review.preferences import repeated_preferences

            return [("Your preferences", one.words) for one in repeated_preferences(brokers)]

        found = await run_detached(partial(find, await self._brokers()))
        self._list.all[:] = [row for row in self._list.all if row.store]
        if found:
            you = StoreRow(None, "You", "all projects", count=len(found), questions=found)
            you.others = [f"{counted(len(found), 'preference')} repeated in several projects"]
            self._list.all.append(you)
        self._show()

    def _show(self) -> None:
        if not self.is_attached:
            return
        stores = [row for row in self._list.all if row.store]
        needy = sum(row.needs_person for row in stores)
        said = f"{needy} of {counted(len(stores), 'store')} need{'s' * (needy == 1)} you "
        if self.app.asking and self.app.asking.is_running:
            said = f"{self.app.asking.status} "
        elif not needy:
            said = ""
        self.header.show(self.header.left, safe_text(said, "muted"))
        self.bar.show(self.keys)
        self._list.changed()
        self._list.refresh(layout=True)
        self.moved()
