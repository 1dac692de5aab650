"""The app that asks which store to open, when none is named."""

from typing import Literal

from textual.screen import Screen

from memtend.core.discovery import FoundStore
from memtend.core.storage.app_dirs import AppDirs
from memtend.tui.base_app import BaseApp
from memtend.tui.flows.stores import pick
from memtend.tui.screens.base import BaseScreen


class StoreChooser(BaseApp[FoundStore | Literal["demo"]], inherit_bindings=False):
    def __init__(self, dirs: AppDirs, stores: list[FoundStore]) -> None:
        super().__init__(dirs)
        self._stores = stores

    def get_default_screen(self) -> Screen[None]:
        return BaseScreen()

    def on_mount(self) -> None:
        self.flow(self._choose())
        self.started()

    async def _choose(self) -> None:
        self.exit(await pick(self, self._stores, demo=True))
