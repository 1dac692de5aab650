"""What the browser's header and footer say."""

from collections.abc import Iterator, Sequence

from memtend.core.loading.loaded import tokens_at_start
from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.browser.background import BackgroundJobs
from memtend.tui.browser.three_panes import ThreePanes
from memtend.tui.drawing import safe_text
from memtend.tui.keys import FINDING, FIRST_FOOTER, FOOTER, SEARCHING, Key
from memtend.tui.panes.bars import Header, HeaderPart, KeyBar, gauge_style, meter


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
        if jobs.to_review:
            style = "warning" if jobs.review_due else "accent"
            yield HeaderPart(safe_text(f"{jobs.to_review:,} to review", style), 9)
        elif jobs.review_due and jobs.is_too_large_to_count:
            yield HeaderPart(safe_text("review due", "warning"), 9)


def _keys(panes: ThreePanes) -> Sequence[Key]:
    if panes.field:
        return SEARCHING
    if panes.entry.finder and panes.pane is panes.entry:
        return FINDING
    view = panes.broker.view
    is_empty = panes.swept and not (panes.tree_pane.entries or view.instructions)
    is_empty = is_empty and not any(card.facts for card in view.cards.values())
    keys = FIRST_FOOTER if is_empty else FOOTER
    if not panes.tree_pane.shows_inbox:
        keys = tuple(key for key in keys if key.id != "review.inbox")
    selection = panes.selection
    return [key for key in keys if not key.why_not(panes.broker, selection)]
