"""The main screen: three panes, and what each shows."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input

from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.search.as_of import AsOf
from memtend.tui.background import BackgroundJobs, run_detached
from memtend.tui.crash_recovery import CrashRecovery
from memtend.tui.keys import BROWSING, OPEN, SEARCHING, Key
from memtend.tui.panes.entry import EntryPane
from memtend.tui.panes.entry_renderer import EntryRenderer
from memtend.tui.panes.index import IndexPane
from memtend.tui.panes.tree import ALL, INBOX, Place, TreePane
from memtend.tui.rows import Rows
from memtend.tui.screens.base import BaseScreen
from memtend.tui.searching import Searching
from memtend.tui.status import Status

_THREE_PANES = 100  # Columns.
_SLOW_BYTES = 60_000  # A larger file is read off the UI's thread.


class Browser(BaseScreen[None]):
    def __init__(self, broker: Broker, label: str, watch: bool, at: tuple[str, int] | None) -> None:
        super().__init__()
        self.broker, self._watches, self._at = broker, watch, at
        self.places, self.index, self.entry = TreePane(), IndexPane(), EntryPane()
        self.pane: Rows = self.index
        self.jobs, self.searching = BackgroundJobs(self), Searching(self)
        self.workspace = CrashRecovery(self)
        self.status = Status(label)
        self.trail: list[tuple[Place, str, int | None]] = []
        self._shown_cards: object = None
        self.as_of: AsOf | None = None
        self._offered = ""
        self._opening = 0
        self.swept = False

    def compose(self) -> ComposeResult:
        yield self.status.header
        yield Container(self.places, self.index, self.entry, id="panes")
        yield self.status.footer

    def on_mount(self) -> None:
        self.reload()
        self.activate(self.entry if self._at else self.index)
        if self._at:
            self.visit(*self._at)
        self.call_after_refresh(self._start)

    def _start(self) -> None:
        self.jobs.start(self._watches)
        self.shell.background(self._report_problems())
        self.workspace.start(timed=self._watches)
        self.shell.started()

    async def _report_problems(self) -> None:
        settings = await run_detached(lambda: self.broker.layout.settings(self.broker.view))
        problems = [f"{settings.file}:{p.line}: {p.message}" for p in settings.problems]
        if notices := [*self.broker.notices, *self.shell.theme_problems, *problems]:
            self.shell.toast("\n".join(notices), "warning")

    def on_unmount(self) -> None:
        self.jobs.stop()
        self.workspace.stop(clean=self.app.return_code == 0)

    def on_resize(self) -> None:
        self._fit()

    def on_rows_moved(self, event: Rows.Moved) -> None:
        self.searching.leave()
        self.activate(event.rows)
        self.moved()
        if event.opened:
            self.perform(OPEN)

    def on_descendant_focus(self) -> None:
        # After a click in the search field, letters must be text again, not commands.
        if self.focused and not self.field:
            self.shell.flow(self.searching.open())

    def on_input_changed(self, event: Input.Changed) -> None:
        self.searching.changed(event.value)

    # What keys act on

    @property
    def keys(self) -> Sequence[Key]:
        return SEARCHING if self.field else BROWSING

    @property
    def field(self) -> Input | None:
        return self.searching.field

    @property
    def rows(self) -> Rows:
        return self.pane

    @property
    def path(self) -> str | None:
        return self.entry.path

    @property
    def paths(self) -> list[str]:
        """The marked entries, or else the one that is shown."""
        return sorted(self.index.marked) or list(filter(None, [self.path]))

    def perform(self, key: Key) -> None:
        if why := key.why_not(self):
            self.shell.toast(why, "warning")
        else:
            self.workspace.begins(key.id)
            super().perform(key)

    # Showing

    def catch_up(self) -> None:
        """Reload, if the files are not the ones shown."""
        first, self.swept = not self.swept, True
        if self.broker.view.cards is not self._shown_cards or (first and not self.index.count):
            self.reload()
        self.show_status()

    def reload(self) -> None:
        view = self.broker.view
        self._shown_cards = view.cards
        self.places.load(view)
        self.status.measure(view)
        self.list_entries()
        if self.searching.query:  # The hits come later, but the next key needs the new text.
            self.show_entry()
        self.show_status()

    def list_entries(self) -> None:
        view, place = self.broker.view, self.places.place
        if self.searching.query:
            self.searching.run()
            return
        if place == INBOX:
            from memtend.core.actions.inbox import items
            from memtend.core.search.hits import Hit

            hits = [Hit(path, "", fact.line, fact.text[:300], 0) for path, fact in items(view)]
            self.index.show_hits(view, hits, "Inbox", "The inbox is clear.\nPress I to add a note.")
        else:
            empty = "Nothing here yet.\nPress n to make an entry." if self.swept else "Reading…"
            self.index.show(view, place, place.cards(view), place.title, empty)
        self.show_entry()

    def show_entry(self, line: int | None = None) -> None:
        card, hit, view = self.index.card, self.index.hit, self.broker.view
        self._opening += 1
        self.index.border_subtitle = (
            f"{self.index.cursor + 1:,} of {self.index.count:,}" if card else ""
        )
        if card is None:
            self.entry.show_nothing(None, "Press ? to see every key.")
            return
        if hit and line is None and (self.pane is not self.entry or self.path != card.path):
            line = hit.line
        try:
            doc = view.document(card.path)
        except MemtendError as error:
            self.entry.show_nothing(card.path, error.message)
            return
        opening, marks = self._opening, hit.marks if hit else ()
        lay_out = partial(
            EntryRenderer,
            self.entry,
            view,
            doc,
            marks,
            self.jobs.findings.get(doc.path, ()),
            self.as_of,
        )

        async def show_later() -> None:
            parts = await run_detached(lay_out)
            if opening == self._opening:
                self.entry.show(parts, line)

        if len(doc.data) < _SLOW_BYTES:
            self.entry.show(lay_out(), line)
            return
        if self.path != card.path:
            self.entry.show_nothing(card.path, "Reading…")
        self.shell.background(show_later())

    def show_status(self) -> None:
        self.status.show(self)

    def activate(self, pane: Rows) -> None:
        self.pane = pane
        for one in (self.places, self.index, self.entry):
            one.set_class(one is pane, "-active")
        self._fit()
        self.show_status()

    def visit(self, path: str, line: int | None = None, place: Place | None = None) -> None:
        """Put the cursors on a file, leaving the search or the place if it is not in them."""
        if place or not self.index.select(path):
            card = self.broker.view.card(path)
            self.searching.close()
            self.places.select(place or (INBOX if card and card.role == "inbox" else ALL))
            self.list_entries()
            self.index.select(path)
        self.show_entry(line)

    def moved(self) -> None:
        if self.pane is self.places:
            self.searching.close()
            self.list_entries()
        elif self.pane is self.index:
            self.show_entry()

    def _fit(self) -> None:
        narrow = self.app.size.width < _THREE_PANES
        self.places.display = not narrow or self.pane is self.places
        self.entry.display = not narrow or self.pane is not self.places

    def follow(self, path: str, line: int | None = None) -> None:
        """Go to a file, so that backspace comes back."""
        if self.path:
            self.trail.append((self.places.place, self.path, self.entry.line))
        self.visit(path, line)
        self.used(path)

    def used(self, path: str) -> None:
        """Note that a person has opened it, which scrolling past it does not."""
        if (word := self.searching.missed) and word != self._offered:
            self._offered = word
            self.shell.toast(f"Were you looking for this? K adds “{word}” to its keywords.")
        self.shell.background(run_detached(partial(self.broker.history.note_use, path)))

    def clear_marks(self) -> None:
        self.index.marked.clear()
        self.index.refresh()
        self.entry.clear_marks()
        self.show_status()
