"""What the browser's header and footer say."""

from collections.abc import Iterator, Sequence

from memtend.core.loading.loaded import tokens_at_start
from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.browser.background import BackgroundJobs
from memtend.tui.browser.three_panes import ThreePanes
from memtend.tui.drawing import safe_text
from memtend.tui.keys import BROWSING, FINDING, SEARCHING, Key
from memtend.tui.panes.bars import Header, HeaderPart, KeyBar, gauge_style, meter

# The footer of a store with no entry, where the usual keys have nothing to act on.
_FIRST_KEYS = ("entries.new", "stores.switch", "review.inbox", "facts.capture", "general.help")


class Status:
    def __init__(self, label: str, panes: ThreePanes, jobs: BackgroundJobs) -> None:
        self._panes, self._jobs = panes, jobs
        self.header, self.footer, self._label = Header(), KeyBar(), label
        self._loads: list[HeaderPart] = []

    def measure(self, view: View) -> None:
        """Read how much the agent loads at every start, and the gauges of its memory files."""
        self._loads = []
        if tokens := self._count_tokens(view):
            amount = f"{tokens / 1000:.1f}k tokens" if tokens >= 1000 else counted(tokens, "token")
            short = HeaderPart(safe_text(amount, "muted"), 6)
            self._loads.append(HeaderPart(safe_text(f"loads {amount}", "muted"), 3, short))
        gauges = [
            (gauge, doc.path)
            for doc in view.documents(view.layout.always_loaded(view))
            if (gauge := view.gauge(doc))
        ]
        fullest = max((gauge.share for gauge, _ in gauges), default=0)
        for gauge, path in gauges:
            share = safe_text(f"{path} {int(gauge.share * 100)}%", gauge_style(gauge))
            short = HeaderPart(share, 8 if gauge.share == fullest else 1)
            self._loads.append(
                HeaderPart(meter(gauge, path), 3 if gauge.share == fullest else 0, short)
            )

    def show(self) -> None:
        panes = self._panes
        entries = counted(panes.tree_pane.entries, "entry", "entries")
        about = [
            HeaderPart(safe_text(panes.broker.layout.label, "muted"), 5),
            HeaderPart(safe_text(entries, "muted"), 7),
        ]
        self.header.show(self._label, about, list(self._notes()))
        self.footer.show(_keys(panes))
        panes.show_whereabouts()

    def _count_tokens(self, view: View) -> int:
        files = self._panes.broker.loaded
        if files is None:  # They are found after the first frame.
            return 0
        from memtend.tui.panes.loaded_rows import loaded_cards

        return tokens_at_start(loaded_cards(view, files).values())

    def _notes(self) -> Iterator[HeaderPart]:
        panes, jobs = self._panes, self._jobs
        if jobs.sweep_error:
            yield HeaderPart(safe_text("store is gone", "error"), 11)
        if panes.as_of:
            yield HeaderPart(safe_text(f"as of {panes.as_of.day}", "match"), 10)
        if (asking := panes.app.asking) and asking.is_running:
            short = HeaderPart(safe_text("agent reading", "accent"), 11)
            yield HeaderPart(safe_text(f"agent: {asking.run.progress()}", "accent"), 9, short)
        if jobs.progress:
            yield HeaderPart(safe_text(jobs.progress, "muted"), 8)
        if marked := len(panes.index.marked) or len(panes.entry.marked):
            yield HeaderPart(safe_text(f"{marked} marked", "accent"), 10)
        yield from self._loads
        for word, count, style in (
            ("changed", len(panes.index.unseen), "accent"),
            ("inbox", panes.tree_pane.waiting, "warning"),
            ("check", sum(map(len, panes.findings.values())), "warning"),
        ):
            if count:
                yield HeaderPart(safe_text(f"{word} {count}", style), 4 if word == "changed" else 1)
        if panes.questions:
            yield HeaderPart(safe_text(f"{panes.questions:,} in doubt", "warning"), 9)
        if jobs.review_due:
            yield HeaderPart(safe_text("review due", "accent"), 0 if panes.questions else 4)


def _keys(panes: ThreePanes) -> Sequence[Key]:
    if panes.field:
        return SEARCHING
    if panes.entry.finder and panes.pane is panes.entry:
        return FINDING
    if panes.swept and not panes.tree_pane.entries:
        keys = [key for key in BROWSING if key.id in _FIRST_KEYS]
    else:
        keys = [key for key in BROWSING if str(panes.pane.id) in key.footer]
    if panes.is_narrow or panes.is_zoomed:  # The line above the pane has the key, if it is of use.
        keys = [key for key in keys if key.id != "moving.zoom"]
    selection = panes.selection
    return [key for key in keys if not key.why_not(panes.broker, selection)]
