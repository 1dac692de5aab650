"""The browser as an app."""

from typing import TYPE_CHECKING

from textual.screen import Screen

from memtend.core.broker import Broker
from memtend.tui.base_app import BaseApp, T
from memtend.tui.browser.screen import Browser
from memtend.tui.flows.context import OtherStore, StoreHit

if TYPE_CHECKING:
    from memtend.core.audit.programs import Program


class MemtendApp(BaseApp[OtherStore], inherit_bindings=False):
    def __init__(
        self,
        broker: Broker,
        label: str = "",
        *,
        watch: bool = True,
        at: StoreHit | None = None,
        program: "Program | None" = None,
    ) -> None:
        super().__init__(broker.dirs)
        self.broker, self.program = broker, program
        self._label = label or super().name_of(broker)
        self.browser = Browser(broker, self._label, watch, at)

    def name_of(self, broker: Broker) -> str:
        return self._label if broker is self.broker else super().name_of(broker)

    def get_default_screen(self) -> Screen[None]:
        return self.browser

    async def before_forced_end(self) -> None:
        await self.browser.recovery.save()  # At once, in case a flow never ends.
        await super().before_forced_end()
        await self.browser.recovery.save()

    async def ask(self, screen: Screen[T]) -> T | None:
        from memtend.tui.screens.prompt import Prompt

        if isinstance(screen, Prompt):
            self.browser.recovery.asks(screen)
        return await super().ask(screen)


def run(
    broker: Broker,
    label: str = "",
    program: "Program | None" = None,
    at: StoreHit | None = None,
) -> None:
    """Browse this store, and then any that the user switches to."""
    going = MemtendApp(broker, label, program=program, at=at).run_to_end()
    broker.close()
    while going:
        with Broker.open(going.root, going.layout, refresh=False) as other:
            going = MemtendApp(other, at=going.at).run_to_end()
