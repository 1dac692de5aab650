"""The home screen as an app, for a start outside any project."""

from textual.screen import Screen

from memtend.core.discovery import FoundStore
from memtend.core.storage.app_dirs import AppDirs
from memtend.tui.base_app import BaseApp
from memtend.tui.home.screen import Going, Home
from memtend.tui.home.store_rows import StoreRow
from memtend.tui.screens.dialog import Dialog


class HomeApp(BaseApp[Going], inherit_bindings=False):
    CSS_PATH = [*BaseApp.CSS_PATH, Dialog.CSS_PATH]  # noqa: RUF012

    def __init__(self, dirs: AppDirs, stores: list[FoundStore]) -> None:
        super().__init__(dirs)
        self._home = Home([StoreRow.of(store, dirs) for store in stores])
        self._home.answered = lambda going: self.exit(going)

    def get_default_screen(self) -> Screen[Going]:
        return self._home

    def on_mount(self) -> None:
        self.call_after_refresh(self.started)
