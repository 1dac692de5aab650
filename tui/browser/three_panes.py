"""The tree, index and entry panes: what each shows, and how they follow one another."""

from functools import partial
from typing import TYPE_CHECKING

from textual.widgets import Input

from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.review.diary_notes import count_inbox, has_diary, waiting_notes
from memtend.core.search.as_of import AsOf
from memtend.core.text.excerpts import shortened
from memtend.core.text.facts import Fact
from memtend.core.text.names import counted, one_line
from memtend.core.view import State
from memtend.tui.browser.arrangement import ArrangedPanes
from memtend.tui.browser.search_bar import SearchBar
from memtend.tui.panes.entry_renderer import EntryRenderer
from memtend.tui.panes.places import ALL, CHANGED, INBOX, LOADS, NEEDS_A_LOOK, TreePlace
from memtend.tui.rows import Rows
from memtend.tui.selection import Selection
from memtend.tui.threads import run_detached

if TYPE_CHECKING:
    from memtend.core.review.marks import Mark, Marks

_HOMES = {"inbox": INBOX, "instructions": LOADS}  # By role: where a file is listed, if not in All.
_SLOW_BYTES = 60_000  # A larger file is read off the UI's thread.


class ThreePanes(ArrangedPanes):
    """It only shows. The Browser adds the keys, the header and the background jobs."""

    def __init__(self, broker: Broker) -> None:
        super().__init__()
        self.broker = broker
        self.search = SearchBar(self, broker, self.index, self._show_results)
        self.trail: list[tuple[TreePlace, str, int | None]] = []  # For backspace.
        self.as_of: AsOf | None = None
        self.findings: dict[str, list[Finding]] = {}  # Errors and warnings, by path.
        self.marks: dict[str, list[Mark]] = {}  # The lines in doubt, by path.
        self.checked: dict[str, str] = {}  # The day on which the agent read a file, by path.
        self.swept = False
        self._shown: State | None = None
        self._offered = ""
        self._opening = 0

    def on_resize(self) -> None:
        self.fit_panes()
        self.show_status()

    def on_rows_scrolled(self) -> None:
        self.search.fetch_more_near_end()
        self.show_status()

    def on_input_changed(self, event: Input.Changed) -> None:
        self.search.set_query(event.value)
        self.list_entries()

    @property
    def field(self) -> Input | None:
        return self.search.field

    @property
    def rows(self) -> Rows:
        return self.pane

    @property
    def path(self) -> str | None:
        return self.entry.path

    @property
    def selection(self) -> Selection:
        place, fact = self.tree_pane.place, self._chosen_fact()
        is_choosing = self.pane is self.entry and self.entry.shows_cursor
        return Selection(
            path=self.path or "",
            card=self.index.card,
            line=self.entry.line,
            fact=fact,
            doc=self.entry.parts.doc if self.entry.parts else None,
            has_unchosen_fact=bool(self.entry.facts) and not (fact or is_choosing),
            in_entry_pane=self.pane is self.entry,
            marked_paths=sorted(self.index.marked),
            marked_facts=self.entry.marked,
            folder=place.name if place.kind == "folder" else None,
            query=self.search.query,
            results=self.index.places if self.search.query else [],
            missed_word=self.search.missed,
            as_of=self.as_of,
        )

    def _chosen_fact(self) -> Fact | None:
        """The fact under the entry's cursor, if the screen shows that it is the one meant."""
        hit = self.index.hit
        if self.pane is self.index:
            is_chosen = bool(hit and self.index.shows_cursor and self.entry.is_on_hit(hit))
        else:
            is_chosen = self.pane is self.entry
        return self.entry.fact if is_chosen and self.entry.shows_cursor else None

    def show_status(self) -> None:
        """Called whenever the header or the footer may have to change."""

    def catch_up(self) -> None:
        """Reload, if the files are not the ones shown."""
        first, self.swept = not self.swept, True
        if not self.broker.view.is_like(self._shown) or (first and not self.index.count):
            self.reload()
        self.show_status()

    def reload(self) -> None:
        view = self.broker.view
        self._shown = view.state
        self.tree_pane.load(view, count_inbox(self.broker))
        self.fit_panes()
        if not self.search.query:
            self.index.stay()  # The tree's place may have gone with its last entry.
        self.list_entries()
        if self.search.query:  # The hits come later, but the next key needs the new text.
            self.show_entry()
        self.show_status()

    def list_entries(self) -> None:
        view, place = self.broker.view, self.tree_pane.place
        if self.search.query:
            self.search.run(self.as_of)
            return
        if place == INBOX and has_diary(view):
            notes = [view.cards[path] for path in waiting_notes(self.broker)]
            self.index.show(view, place, notes, "Notes to sort", "Every note is sorted.")
        elif place == INBOX:
            from memtend.core.actions.inbox import items
            from memtend.core.search.hits import Hit

            hits = [
                Hit(ref.path, "", fact.line, shortened(fact.text, 300), 0)
                for ref, fact in items(view)
            ]
            self.index.show_hits(view, hits, "Inbox", "The inbox is clear.\nPress I to add a note.")
        elif place == LOADS:
            self.index.show_loaded(view, self.broker.loaded or [])
        elif place.lists_any_file:
            self._list_found(place)
        else:
            empty = "Nothing here yet.\nPress n to make an entry." if self.swept else "Reading…"
            self.index.show(view, place, place.cards(view), place.title, empty)
        self.show_entry()

    def _needing_a_look(self) -> set[str]:
        return set(filter(self.broker.view.card, self.marks.keys() | self.findings.keys()))

    def _list_found(self, place: TreePlace) -> None:
        """List the files that the background jobs have picked out."""
        view = self.broker.view
        if place == CHANGED:
            paths, empty = self.index.unseen, "No change by an agent is waiting to be seen."
        else:
            paths, empty = self._needing_a_look(), "Nothing has been found that needs a look."
        cards = list(filter(None, map(view.card, sorted(paths))))
        if deleted := len(paths) - len(cards):
            empty = f"{counted(deleted, 'file')} deleted.\nPress w to review."
        self.index.show(view, place, cards, place.title, empty)
        if deleted and cards:
            self.index.border_title = f"{place.title} · {deleted:,} more deleted · w reviews all"

    def _show_found(self, *, redraws_entry: bool) -> None:
        self.tree_pane.show_count(NEEDS_A_LOOK, len(self._needing_a_look()))
        self.tree_pane.show_count(CHANGED, len(self.index.unseen))
        self.index.changed()
        if self.tree_pane.place.lists_any_file and not self.search.query:
            self.list_entries()
        elif redraws_entry:
            self.show_entry()
        self.show_status()

    def show_entry(self, line: int | None = None) -> None:
        card, hit, view = self.index.card, self.index.hit, self.broker.view
        self._opening += 1
        more = "+" if self.search.has_more else ""
        self.index.border_subtitle = self.index.position + more if card else ""
        if card is None:
            gone = "This entry has gone.\nChoose another in the list."
            self.entry.show_nothing(None, gone if self.index.count else "Press ? to see every key.")
            return
        if hit and line is None and (self.pane is not self.entry or self.path != card.path):
            line = hit.line
        try:
            doc = view.document(card.path)
        except MemtendError as error:
            self.entry.show_nothing(card.path, error.message, view.name_of(card.path))
            return
        opening, marks = self._opening, hit.marks if hit else ()
        lay_out = partial(
            EntryRenderer,
            self.entry,
            view,
            doc,
            marks,
            self.findings.get(doc.path, ()),
            self.as_of,
            self.marks.get(doc.path, ()),
            all_fields=self.entry.shows_all_fields,
            checked=self.checked.get(doc.path, ""),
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
        self.app.background(show_later())

    def _show_results(self) -> None:
        self.show_entry()
        self.show_status()

    def choose_fact(self) -> None:
        """Go to the entry pane, with its cursor in view."""
        self.entry.show_cursor()
        self.activate(self.entry)

    def activate(self, pane: Rows) -> None:
        self.pane = pane
        for one in (self.tree_pane, self.index, self.entry):
            one.set_class(one is pane, "-active")
        self.fit_panes()
        self.show_status()

    def visit(self, path: str, line: int | None = None, place: TreePlace | None = None) -> None:
        """Put the cursors on a file, leaving the search or the place if it is not in them."""
        if place or not self.index.select(path):
            card = self.broker.view.card(path)
            self.search.close()
            self.tree_pane.select(place or _HOMES.get(card.role if card else "", ALL))
            self.list_entries()
            self.index.select(path)
        self.show_entry(line)

    def moved(self) -> None:
        if self.pane is self.tree_pane:
            self.search.close()
            self.list_entries()
        elif self.pane is self.index:
            self.show_entry()
            self.search.fetch_more_near_end()
        self.show_status()

    def follow(self, path: str, line: int | None = None) -> None:
        """Go to a file, so that backspace comes back."""
        if self.path:
            self.trail.append((self.tree_pane.place, self.path, self.entry.line))
        self.visit(path, line)
        self._note_use(path)

    def _note_use(self, path: str) -> None:
        """Note that a person has opened it, which scrolling past it does not."""
        word = self.search.missed
        if word and word != self._offered:
            self._offered = word
            self.app.toast(f"Were you looking for this? K adds “{word}” to its keywords.")
        self.app.background(run_detached(partial(self.broker.history.note_use, path)))

    def clear_marks(self) -> None:
        self.index.marked.clear()
        self.index.refresh()
        self.entry.clear_marks()
        self.show_status()

    def open_entry(self, path: str, line: int | None = None) -> None:
        self.visit(path, line)
        self.activate(self.entry)

    def show_fact(self, text: str) -> None:
        for fact in self.entry.facts:
            if fact.state == "current" and one_line(fact.text) == one_line(text):
                self.show_entry(fact.line)
                return

    def show_any(self, paths: list[str]) -> None:
        if self.path not in paths and any(map(self.index.select, paths)):
            self.show_entry()

    def show_as_of(self, day: AsOf | None) -> None:
        self.as_of = day
        self.reload()

    def repaint(self) -> None:
        for rows in self.query(Rows):
            rows.changed()
        self.show_status()

    def close_search(self) -> None:
        self.search.close()

    def forget_missed_word(self) -> None:
        self.search.missed = ""

    def show_marks(self, marks: "Marks") -> None:
        had_marks = self.path in self.marks
        was_checked = self.checked.get(self.path or "")
        self.marks, self.checked = marks
        self.index.in_doubt = set(self.marks)
        self._show_found(
            redraws_entry=had_marks
            or self.path in self.marks
            or was_checked != self.checked.get(self.path or "")
        )

    def show_findings(self, findings: list[Finding], unseen: set[str]) -> None:
        """Mark the files that have errors or warnings, and those that others have changed."""
        self.index.unseen = unseen
        had_findings = self.path in self.findings
        self.findings, self.index.severities = {}, {}
        for finding in sorted(findings, key=lambda finding: finding.severity):
            if finding.severity != "info":
                self.findings.setdefault(finding.path, []).append(finding)
                self.index.severities.setdefault(finding.path, finding.severity)
        self._show_found(redraws_entry=had_findings or self.path in self.findings)
