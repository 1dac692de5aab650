"""The app that asks which store to open, when none is named."""

from typing import Literal

from textual.screen import Screen

from memtend.core.discovery import Found
from memtend.core.storage.app_dirs import Home
from memtend.tui.base_app import Shell
from memtend.tui.flows.stores import pick
from memtend.tui.screens.base import Keyed


class Chooser(Shell[Found | Literal["demo"]], inherit_bindings=False):
    def __init__(self, home: Home, stores: list[Found]) -> None:
        super().__init__(home)
        self._stores = stores

    def get_default_screen(self) -> Screen[None]:
        return Keyed()

    def on_mount(self) -> None:
        self.flow(self._choose())
        self.started()

    async def _choose(self) -> None:
        self.exit(await pick(self, self._stores, demo=True))
