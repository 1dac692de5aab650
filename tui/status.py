"""What the browser's header and footer say."""

from typing import TYPE_CHECKING

from rich.text import Text

from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.drawing import joined, shown
from memtend.tui.keys import BROWSING, SEARCHING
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
        loaded = view.documents(filter(None, [view.layout.always_loaded(view)]))
        gauges = [(view.layout.gauge(view, doc), doc.path) for doc in loaded]
        self._meters = [meter(gauge, path) for gauge, path in gauges if gauge]

    def show(self, browser: "Browser") -> None:
        marked = len(browser.index.marked) or len(browser.entry.marked)
        notes = [
            shown("store is gone" * bool(browser.upkeep.trouble), "error"),
            shown(f"as of {browser.as_of.day}" if browser.as_of else "", "match"),
            shown(browser.upkeep.progress, "muted"),
            shown(f"{marked} marked" * bool(marked), "accent"),
            *self._meters,
            shown(f"check {len(browser.index.ailing)}" * bool(browser.index.ailing), "warning"),
            shown(f"inbox {browser.places.waiting}" * bool(browser.places.waiting), "warning"),
            shown(f"changed {browser.upkeep.changed}" * bool(browser.upkeep.changed), "accent"),
            shown("review due" * browser.upkeep.review_due, "accent"),
        ]
        about = (
            f"{browser.broker.layout.name} · {counted(browser.places.entries, 'entry', 'entries')}"
        )
        self.header.show(
            self._label, about, joined(shown(" · ", "muted").join(filter(None, notes)))
        )
        keys = (
            SEARCHING
            if browser.field
            else [k for k in BROWSING if str(browser.pane.id) in k.footer]
        )
        if not browser.field and browser.swept and not browser.places.entries:
            keys = [key for key in BROWSING if key.id in _FIRST_KEYS]
        self.footer.show(keys)
