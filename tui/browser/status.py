"""What the browser's header and footer say."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.browser.background import BackgroundJobs
from memtend.tui.browser.three_panes import ThreePanes
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.keys import BROWSING, FINDING, SEARCHING, Key
from memtend.tui.panes.bars import Header, KeyBar, meter

# The footer of a store with no entry, where the usual keys have nothing to act on.
_FIRST_KEYS = ("entries.new", "stores.switch", "review.inbox", "facts.capture", "general.help")


class Status:
    def __init__(self, label: str, panes: ThreePanes, jobs: BackgroundJobs) -> None:
        self._panes, self._jobs = panes, jobs
        self.header, self.footer, self._label = Header(), KeyBar(), label
        self._meters: list[Text] = []

    def measure(self, view: View) -> None:
        """Read the gauge of the file that the agent loads at every start."""
        loaded = view.documents(view.layout.always_loaded(view))
        gauges = [(view.gauge(doc), doc.path) for doc in loaded]
        self._meters = [meter(gauge, path) for gauge, path in gauges if gauge]

    def show(self) -> None:
        panes = self._panes
        entries = counted(panes.tree_pane.entries, "entry", "entries")
        notes = safe_text(" · ", "muted").join(self._notes())
        self.header.show(self._label, f"{panes.broker.layout.label} · {entries}", join_text(notes))
        self.footer.show(_keys(panes))

    def _notes(self) -> Iterator[Text]:
        panes, jobs = self._panes, self._jobs
        if jobs.sweep_error:
            yield safe_text("store is gone", "error")
        if panes.as_of:
            yield safe_text(f"as of {panes.as_of.day}", "match")
        if jobs.progress:
            yield safe_text(jobs.progress, "muted")
        if marked := len(panes.index.marked) or len(panes.entry.marked):
            yield safe_text(f"{marked} marked", "accent")
        yield from self._meters
        for word, count, style in (
            ("in doubt", panes.questions, "warning"),
            ("check", sum(map(len, panes.findings.values())), "warning"),
            ("inbox", panes.tree_pane.waiting, "warning"),
            ("changed", jobs.changed, "accent"),
        ):
            if count:
                yield safe_text(f"{word} {count}", style)
        if jobs.review_due:
            yield safe_text("review due", "accent")


def _keys(panes: ThreePanes) -> Sequence[Key]:
    if panes.field:
        return SEARCHING
    if panes.entry.finder and panes.pane is panes.entry:
        return FINDING
    if panes.swept and not panes.tree_pane.entries:
        keys = [key for key in BROWSING if key.id in _FIRST_KEYS]
    else:
        keys = [key for key in BROWSING if str(panes.pane.id) in key.footer]
    selection = panes.selection
    return [key for key in keys if not key.why_not(panes.broker, selection)]
