"""The home screen as an app, for a start outside any project."""

from textual.screen import Screen

from memtend.core.discovery import FoundStore
from memtend.core.storage.app_dirs import AppDirs
from memtend.tui.base_app import BaseApp
from memtend.tui.home.screen import Going, Home
from memtend.tui.home.store_rows import StoreRow
from memtend.tui.screens.base import BaseScreen


class HomeApp(BaseApp[Going], inherit_bindings=False):
    def __init__(self, dirs: AppDirs, stores: list[FoundStore]) -> None:
        super().__init__(dirs)
        self._rows = [StoreRow.of(store, dirs) for store in stores]

    def get_default_screen(self) -> Screen[None]:
        return BaseScreen()

    def on_mount(self) -> None:
        self.flow(self._choose())
        self.started()

    async def _choose(self) -> None:
        going = await self.ask(Home(self._rows))
        self.exit(going)
