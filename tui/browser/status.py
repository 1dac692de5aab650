"""What the browser's header and footer say."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.keys import BROWSING, SEARCHING, Key
from memtend.tui.panes.bars import Header, KeyBar, meter

if TYPE_CHECKING:
    from memtend.tui.screens.browser import Browser

# The footer of a store with no entry, where the usual keys have nothing to act on.
_FIRST_KEYS = ("entries.new", "stores.switch", "review.inbox", "facts.capture", "general.help")


class Status:
    def __init__(self, label: str) -> None:
        self.header, self.footer, self._label = Header(), KeyBar(), label
        self._meters: list[Text] = []

    def measure(self, view: View) -> None:
        """Read the gauge of the file that the agent loads at every start."""
        loaded = view.documents(view.layout.always_loaded(view))
        gauges = [(view.gauge(doc), doc.path) for doc in loaded]
        self._meters = [meter(gauge, path) for gauge, path in gauges if gauge]

    def show(self, browser: "Browser") -> None:
        entries = counted(browser.places.entries, "entry", "entries")
        notes = safe_text(" · ", "muted").join(self._notes(browser))
        self.header.show(self._label, f"{browser.broker.layout.name} · {entries}", join_text(notes))
        self.footer.show(_keys(browser))

    def _notes(self, browser: "Browser") -> Iterator[Text]:
        jobs = browser.jobs
        if jobs.sweep_error:
            yield safe_text("store is gone", "error")
        if browser.as_of:
            yield safe_text(f"as of {browser.as_of.day}", "match")
        if jobs.progress:
            yield safe_text(jobs.progress, "muted")
        if marked := len(browser.index.marked) or len(browser.entry.marked):
            yield safe_text(f"{marked} marked", "accent")
        yield from self._meters
        for word, count, style in (
            ("check", sum(map(len, jobs.findings.values())), "warning"),
            ("inbox", browser.places.waiting, "warning"),
            ("changed", jobs.changed, "accent"),
        ):
            if count:
                yield safe_text(f"{word} {count}", style)
        if jobs.review_due:
            yield safe_text("review due", "accent")


def _keys(browser: "Browser") -> Sequence[Key]:
    if browser.field:
        return SEARCHING
    if browser.swept and not browser.places.entries:
        return [key for key in BROWSING if key.id in _FIRST_KEYS]
    return [key for key in BROWSING if str(browser.pane.id) in key.footer]
