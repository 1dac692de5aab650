"""The two halves of the review screen: the queue, and one Finding in full."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from memtend.core.errors import MemtendError
from memtend.core.finding import Choice, Evidence, Finding
from memtend.core.plan import Plan
from memtend.core.review.kinds import HEALTH, ReviewKind
from memtend.core.review.session import Item, Review
from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line, diff_lines
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.markdown import inline
from memtend.tui.rows import Half, Rows

_MOST_FACTS = 6
_ASKS = {
    "entry": "",
    "new entry": "",
    "text": "",
    "file": "",
    "rule": "choose a skill, and write the rule",
    "subject": "asks at the end",
}


class Queue(Rows):
    """The items that are left, under their kinds. `item` is the one being asked."""

    def __init__(self, review: Review) -> None:
        super().__init__("list")
        self._review = review
        self._all: list[Item] = []
        self._gone: dict[int, bool] = {}  # By id(item): whether it went because it was moot.
        self._shown: list[Item | tuple[str, int]] = []
        self.item: Item | None = None

    @property
    def count(self) -> int:
        return len(self._shown)

    @property
    def items(self) -> list[Item]:
        return [item for item in self._all if id(item) not in self._gone]

    @property
    def open(self) -> list[Item]:
        skipped = self._review.skipped
        return [item for item in self.items if not skipped or item.finding.key not in skipped]

    @property
    def current(self) -> list[Item]:
        return [self.item] if self.item else []

    def add(self, item: Item) -> None:
        alike = [i + 1 for i, other in enumerate(self._all) if other.kind == item.kind]
        self._all.insert(alike[-1] if alike else len(self._all), item)
        is_open = item.finding.key not in self._review.skipped
        self._ask(self.item or (item if is_open else None))

    def advance(self) -> None:
        """Go to the next item that is open, and round again."""
        at = next((i for i, item in enumerate(self._all) if item is self.item), 0)
        ids = set(map(id, self.open))
        self._ask(next((i for i in [*self._all[at:], *self._all[:at]] if id(i) in ids), None))

    def take_out(self, items: Sequence[Item], *, obsolete: bool = False) -> None:
        self._gone |= dict.fromkeys(map(id, items), obsolete)
        self.advance()

    def bring_back(self, items: Sequence[Item]) -> None:
        """After an undo, what had become moot may stand again too."""
        # Their kind may have been looked at afresh since, and then their successors stand.
        standing = {item.finding.key: item for item in self.items}
        items = [standing.get(i.finding.key, i) if id(i) in self._gone else i for i in items]
        ids = set(map(id, items))
        self._gone = {
            key: obsolete for key, obsolete in self._gone.items() if not obsolete and key not in ids
        }
        self._ask(items[0])

    def replace(self, kind: ReviewKind, items: Sequence[Item]) -> None:
        """Take a fresh look at one kind, and stay at the same place in it."""
        old = [item for item in self.items if item.kind == kind]
        place = next((i for i, item in enumerate(old) if item is self.item), 0)
        at = next((i for i, item in enumerate(self._all) if item.kind == kind), len(self._all))
        self._gone |= dict.fromkeys(map(id, old), False)
        self._all[at:at] = items
        self.item = items[min(place, len(items) - 1)] if items else self.item
        self.advance()

    def choose_cursor(self) -> None:
        if self._shown and isinstance(row := self._shown[self.cursor], Item):
            self.item = row

    def is_stop(self, row: int) -> bool:
        return isinstance(self._shown[row], Item)

    def draw(self, row: int, width: int) -> list[Text]:
        item = self._shown[row]
        if not isinstance(item, Item):
            title, count = safe_text(item[0], "heading"), safe_text(f" {item[1]}", "muted")
            heading = join_text(fit_width(title, width - count.cell_len), count)
            return [Text(), heading] if row else [heading]
        skipped = item.finding.key in self._review.skipped
        where = f"{item.finding.path}: " if item.kind.title == HEALTH.title else ""
        lead = safe_text(f"skipped · {where}" if skipped else where, "muted")
        text = safe_text(item.finding.message[:200], "muted" if skipped else "")
        return [fit_width(join_text(lead, text), width)]

    def _ask(self, item: Item | None) -> None:
        moved, self.item, self._shown = item is not self.item, item, []
        for kind, group in groupby(self.items, lambda item: item.kind):
            members = list(group)
            self._shown += [(kind.title, len(members)), *members]
        self.cursor = next((i for i, row in enumerate(self._shown) if row is item), 0)
        self.changed(self.cursor if moved else None)


def finding_lines(view: View, finding: Finding, choices: Sequence[Choice]) -> list[Line]:
    """The evidence, each choice with what it would change, and the suggestion's diff."""
    lines = _evidence(view, finding)
    if finding.question:
        lines.append(("", safe_text(finding.question, "heading")))
    plans = [_dry_run(view, choice) for choice in choices]
    for i, (choice, plan) in enumerate(zip(choices, plans, strict=True)):
        lines.append(_choice(choice, plan, suggested=i == 0 and finding.suggests))
    if not (finding.suggests or finding.question):
        lines.append(("   ", safe_text("No suggestion: this one needs your judgement.", "warning")))
    suggested = plans[0] if plans and finding.suggests and isinstance(plans[0], Plan) else Plan("")
    changes = [finding.change] if finding.change else [c for c in suggested.changes if not c.upkeep]
    return [*lines, BLANK, *diff_lines(changes[:20] or suggested.changes[:20])]


def _evidence(view: View, finding: Finding) -> list[Line]:
    message, evidence = inline(finding.message[:2000]), finding.evidence
    message.style = "title"
    if len(evidence) == 2:
        left, right = (_card(view, one) for one in evidence)
        return [("", message), BLANK, (Half.of(left), right), BLANK]
    if len(evidence) == 1 and evidence[0].fact and evidence[0].fact.text in finding.message:
        return [("", message), ("", safe_text(_about(evidence[0]), "muted")), BLANK]
    where = f"{finding.path}:{finding.line}" if finding.line else finding.path
    lines: list[Line] = [("", message), ("", safe_text(where, "muted")), BLANK]
    for one in evidence:
        lines += [("", _card(view, one)), BLANK]
    return lines


def _choice(choice: Choice, plan: Plan | str, *, suggested: bool) -> Line:
    asks = "…" if choice.asks in _ASKS else ""
    label = safe_text(choice.label + asks, "title" if suggested else "")
    notes = "".join(f" · {note}" for note in (choice.why, _effect(plan)) if note)
    enter = safe_text(" (enter)" if suggested else "", "key")
    return safe_text(f"{choice.key}  ", "key"), join_text(label, enter, safe_text(notes, "muted"))


def _about(evidence: Evidence) -> str:
    path, fact, note = evidence
    confidence = fact and "confidence" in fact.notes and f"confidence {fact.notes['confidence']}"
    stamp = (fact.date, fact.source, confidence) if fact else ()
    return " · ".join(part for part in (*stamp, path, note) if part)


def _card(view: View, evidence: Evidence) -> Text:
    lines = [safe_text(_about(evidence), "muted")]
    if evidence.fact:
        lines.insert(0, inline(evidence.fact.text[:600]))
    elif doc := view.optional_document(evidence.path):
        facts = [fact for fact in doc.facts if fact.state != "superseded"][:_MOST_FACTS]
        lines = [
            safe_text(doc.title, "heading"),
            *lines,
            *(inline(f"• {f.text[:160]}") for f in facts),
        ]
    return Text("\n").join(lines)


def _dry_run(view: View, choice: Choice) -> Plan | str:
    if choice.asks in _ASKS:
        return _ASKS[choice.asks]
    try:
        return choice.plan_without_answer(view)
    except MemtendError as error:
        return f"not possible: {error.message}"


def _effect(plan: Plan | str) -> str:
    if isinstance(plan, str):
        return plan
    if len(plan.changes) == 1:
        named = list(plan.changes)
    else:  # Edits are only counted: their names would bury the choices on a small screen.
        named = [change for change in plan.changes if change.action != "edit"]
    if len(named) > 2:
        return f"changes {counted(len(plan.changes), 'file')}"
    effects = [f"{change.action}s {change.path.rpartition('/')[2]}" for change in named]
    edits = len(plan.changes) - len(named)
    if edits:
        effects.append(f"edits {counted(edits, 'file')}")
    return ", ".join(effects) or "no change"
