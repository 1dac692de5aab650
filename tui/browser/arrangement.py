"""Which of the three panes are on show: all, two, or one that fills the screen."""

from memtend.tui.panes.bars import PaneBar
from memtend.tui.panes.entry import EntryPane
from memtend.tui.panes.index import IndexPane
from memtend.tui.panes.tree import TreePane
from memtend.tui.rows import Rows
from memtend.tui.screens.base import BaseScreen

_TWO_PANES, _THREE_PANES = 81, 100  # The fewest columns for each.


class ArrangedPanes(BaseScreen[None]):
    def __init__(self) -> None:
        super().__init__()
        self.tree_pane, self.index, self.entry = TreePane(), IndexPane(), EntryPane()
        self.pane: Rows = self.index
        self.pane_bar = PaneBar()
        self.is_zoomed = False
        self._panes_shown: tuple[Rows, ...] = ()

    @property
    def is_narrow(self) -> bool:
        return self.app.size.width < _TWO_PANES

    def fit_panes(self) -> None:
        shown = self._panes_that_fit()
        is_alone = len(shown) == 1
        self.tree_pane.fit(alone=is_alone)
        if shown == self._panes_shown:
            return
        for pane in (self.tree_pane, self.index, self.entry):
            pane.display = pane in shown
        self.index.set_class(self.entry in shown, "-beside-entry")
        self.pane_bar.display = is_alone
        if self._panes_shown:
            # A pane that was hidden has no size yet, so the next key waits until it has one.
            self.refresh(layout=True)
            self.app.flow(self.wait_for_refresh())
        self._panes_shown = shown

    def show_whereabouts(self) -> None:
        if self.pane_bar.display:
            names = ("Tree", "List", "Entry")
            current = (self.tree_pane, self.index, self.entry).index(self.pane)
            self.pane_bar.show(names, current, is_zoomed=self.is_zoomed and not self.is_narrow)

    def _panes_that_fit(self) -> tuple[Rows, ...]:
        if self.is_zoomed or self.is_narrow:
            return (self.pane,)
        if self.app.size.width >= _THREE_PANES:
            return self.tree_pane, self.index, self.entry
        if self.pane is self.tree_pane:
            return self.tree_pane, self.index
        return self.index, self.entry
