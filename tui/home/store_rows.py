"""The rows of the home screen, and finding out what needs the person in each store."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from memtend.core.broker import Broker
from memtend.core.check import Topic
from memtend.core.discovery import FoundStore, layout_of, name_of
from memtend.core.errors import MemtendError
from memtend.core.review.needs import Needs, needs_of
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.text.names import counted
from memtend.tui.diffs import BLANK, Line, text_lines
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.masking import shown_finding
from memtend.tui.panes.index_columns import ago
from memtend.tui.prose import prose, with_short_paths
from memtend.tui.rows import Rows

_WIDEST_NAME, _WIDE = 36, 110  # Columns.
_MOST_SHOWN = 3
_PHRASES = {
    Topic.FINISHED: "{} may be over",
    Topic.SUSPECTS: "{} in doubt",
    Topic.REPEATS: "tidying",
}


@dataclass
class StoreRow:
    """With no `store`, it stands for the person's own rules."""

    store: FoundStore | None
    name: str
    label: str
    broker: Broker | None = None
    needs: Needs = field(default_factory=Needs)
    others: list[str] = field(default_factory=list)  # What the slower checks add.
    count: int | None = None  # The length of its review, once that is known.
    questions: list[tuple[str, str]] = field(default_factory=list)  # Each one's kind and words.
    note: str = ""
    problem: str = ""

    @classmethod
    def of(cls, store: FoundStore, dirs: AppDirs) -> "StoreRow":
        layout = layout_of(store)
        stranded = " (stranded)" if layout.lost_project() else ""
        return cls(store, name_of(layout, dirs) + stranded, layout.label)

    @property
    def needs_person(self) -> bool:
        return bool(self.count) or any(self.needs)

    def attempt(self, work: Callable[[], object]) -> None:
        """One store that cannot be read must not stop the others."""
        try:
            work()
        except MemtendError as error:
            self.problem = error.message

    def glance(self, dirs: AppDirs) -> None:
        """Open the store, and take the cheap facts."""
        assert self.store is not None
        if self.broker is None:
            self.broker = Broker.open(self.store.root, self.store.layout, dirs=dirs, refresh=False)
        self.broker.refresh()
        self.needs = needs_of(self.broker)
        self.others, self.count, self.questions = [], None, []
        day = self.broker.history.audit_record.last_day
        self.note = f"audited {ago(day, self.broker.view.today)}" if day else ""

    def look(self) -> None:
        """Take the day's snapshot, by which next week's changes are known, and count the review."""
        from memtend.core.review.session import weekly_questions

        assert self.broker is not None
        self.broker.include_instructions()
        self.broker.history.snapshot_daily()
        items = weekly_questions(self.broker)
        if items is not None:
            counts = Counter(item.kind.name for item in items)
            # Before a first review, git or the files' dates tell of last week's changes too.
            self.needs = self.needs._replace(changes=counts[Topic.AGENT_CHANGES])
            self.count, self.others = len(items), _other_phrases(counts, self.needs)
            self.questions = [(item.kind.name, shown_finding(item).message) for item in items]


def _other_phrases(counts: Counter[str], needs: Needs) -> list[str]:
    phrases = [form.format(counts[kind]) for kind, form in _PHRASES.items() if counts[kind]]
    rest = counts.total() - sum(needs) - sum(counts[kind] for kind in _PHRASES)
    return [*phrases, counted(rest, "other question")] if rest > 0 else phrases


def detail_lines(row: StoreRow, dirs: AppDirs) -> list[Line]:
    """Where a store is, and the first few questions of each kind that its review has."""
    lines = text_lines(dirs.abbreviate(row.store.root)) if row.store else []
    for kind, group in groupby(row.questions, lambda question: question[0]):
        said = list(dict.fromkeys(words for _, words in group))
        lines += [BLANK, *text_lines(kind, "heading")]
        for words in said[:_MOST_SHOWN]:
            view = row.broker.view if row.broker else None
            lines.append(("  ", prose(with_short_paths(view, words) if view else words, "", 300)))
        if len(said) > _MOST_SHOWN:
            lines += text_lines(f"  and {len(said) - _MOST_SHOWN} more")
    return lines


class StoreRows(Rows):
    def __init__(self, rows: list[StoreRow]) -> None:
        super().__init__("stores")
        self.all = rows

    @property
    def count(self) -> int:
        return len(self.all)

    def when_empty(self) -> str:
        return "No store was found. Press n to try the demo, to open any folder, or to start one."

    def draw(self, row: int, width: int) -> list[Text]:
        one = self.all[row]
        names = min(max(cell_len(other.name) for other in self.all), _WIDEST_NAME)
        labels = max(cell_len(other.label) for other in self.all)
        name = one.name if len(one.name) <= _WIDEST_NAME else f"…{one.name[1 - _WIDEST_NAME :]}"
        lead = join_text(
            fit_width(safe_text(name, "title"), names + 2),
            fit_width(safe_text(one.label, "muted"), labels + 2),
            safe_text(f"{one.count or '':>3}  ", "key"),
        )
        note = safe_text(f"  {one.note}", "muted")
        room = width - note.cell_len
        if width >= _WIDE or lead.cell_len + _said(one).cell_len <= room:
            first, *more = self.wrapped(_said(one), room, lead)
            return [join_text(fit_width(first, room), note), *more]
        return [join_text(fit_width(lead, room), note), *self.wrapped(_said(one), width, "  ")]


def _said(row: StoreRow) -> Text:
    if row.problem:
        return safe_text(row.problem, "error")
    harms = sum(map(bool, (row.needs.secrets, row.needs.came_back, row.needs.cut)))
    phrases = enumerate([*row.needs.phrases(), *row.others])
    parts = [safe_text(phrase, "warning" if at < harms else "") for at, phrase in phrases]
    if not parts:
        return safe_text("nothing needs you" if row.count == 0 else "…", "muted")
    return join_text(safe_text(" · ").join(parts))
