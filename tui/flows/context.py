"""The FlowContext: the few things that a flow is given."""

from pathlib import Path
from typing import Any, NamedTuple, Protocol

from memtend.core.broker import Broker
from memtend.core.plan import Plan
from memtend.core.search.as_of import AsOf
from memtend.tui.base_app import BaseApp
from memtend.tui.panes.entry import EntryPane
from memtend.tui.panes.tree import TreePane
from memtend.tui.rows import Rows
from memtend.tui.selection import Selection


class Panes(Protocol):
    """What a flow may ask of the browser's panes."""

    entry: EntryPane
    tree_pane: TreePane
    pane: Rows  # The active one.

    def activate(self, pane: Rows) -> None:
        """Go to a pane."""

    def show_entry(self) -> None:
        """Lay the entry out afresh."""

    def visit(self, path: str, line: int | None = None) -> None:
        """Put the cursors on a file."""

    def follow(self, path: str, line: int | None = None) -> None:
        """Like `visit`, so that backspace comes back."""

    def open_entry(self, path: str, line: int | None = None) -> None:
        """Like `visit`, and go to the entry pane."""

    async def open_found(self, found: "StoreHit") -> None:
        """Like `open_entry`, among the hits of its search."""

    def show_fact(self, text: str) -> None:
        """Put the cursor on the current fact that says this, in the entry that is shown."""

    def show_any(self, paths: list[str]) -> None:
        """Bring one of these files into view, if the index pane lists one."""

    def show_as_of(self, day: AsOf | None) -> None:
        """Show what was held true on a day, or with None today."""

    def close_search(self) -> None:
        """Leave the search, and drop its query."""

    def forget_missed_word(self) -> None:
        """Stop offering the word that a search missed."""

    def repaint(self) -> None:
        """Draw everything again, after a change of looks."""

    def after_write(self, applied: Plan | None) -> None:
        """Show the store afresh. `applied` is None if the write failed."""

    def show_proposals(self) -> None:
        """Open the screen on which the agent's proposals arrive."""

    def after_review(self) -> None:
        """Count again what awaits a person."""


class FlowContext(NamedTuple):
    app: BaseApp[Any]  # To ask through a dialog, and to show a toast.
    broker: Broker
    selection: Selection
    panes: Panes


class _NoPanes(Panes):
    """For a review that is started from the home screen. What it asks of the panes does nothing."""


def without_panes(app: BaseApp[Any], broker: Broker) -> FlowContext:
    return FlowContext(app, broker, Selection(), _NoPanes())  # type: ignore[abstract]


class StoreHit(NamedTuple):
    """A hit of a search across stores."""

    query: str
    path: str
    line: int


class OtherStore(NamedTuple):
    """A flow exits the app with this, to open another store, and perhaps a hit in it."""

    root: Path
    layout: str
    at: StoreHit | None = None
