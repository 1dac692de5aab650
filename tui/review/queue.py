"""The review screen's list of what is left to ask."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from rich.text import Text

from memtend.core.finding import Finding
from memtend.core.review.asking import answers, with_choices_of
from memtend.core.review.session import Question, Review
from memtend.core.rules import PROPOSAL, rule_of
from memtend.core.text.names import stem
from memtend.core.view import View
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.masking import mask_secrets, shown_finding
from memtend.tui.prose import prose, with_short_paths
from memtend.tui.rows import Rows

_FOLDERS = re.compile(r"^[\w./-]+/(?=\w)")  # Of a path that opens a message.


class Queue(Rows):
    """The items that are left, under their kinds. `item` is the one being asked."""

    def __init__(self, store_names: Mapping[Review, str]) -> None:
        super().__init__("list")
        self._store_names = store_names if len(store_names) > 1 else {}
        self._marked: set[int] = set()  # By id(item).
        self._all: list[Question] = []
        self._gone: dict[int, bool] = {}  # By id(item): whether it went because it was moot.
        self._shown: list[Question | tuple[str, int] | str] = []  # Under a kind, and a store.
        self.item: Question | None = None

    @property
    def count(self) -> int:
        return len(self._shown)

    @property
    def items(self) -> list[Question]:
        return [item for item in self._all if id(item) not in self._gone]

    @property
    def open(self) -> list[Question]:
        return [item for item in self.items if not item.is_skipped]

    @property
    def current(self) -> list[Question]:
        return [self.item] if self.item else []

    @property
    def marked(self) -> list[Question]:
        return [item for item in self.items if id(item) in self._marked] if self._marked else []

    @property
    def chosen(self) -> list[Question]:
        """What a key acts on."""
        return self.marked or self.current

    def toggle_mark(self) -> None:
        """Mark or unmark the item at hand, and go to the next."""
        self._marked ^= {id(self.item)}
        self.move("down")
        self.choose_cursor()

    def unmark(self, item: Question) -> None:
        self._marked -= {id(item), id(self.successor(item))}
        self.refresh()

    def clear_marks(self) -> None:
        self._marked.clear()
        self.refresh()

    def successor(self, item: Question) -> Question | None:
        """The item, or else the marked one that a fresh look at its kind has put in its place."""
        same = [one for one in self.marked if one.identity == item.identity]
        return next((one for one in same if one is item), same[0] if same else None)

    def add(self, item: Question) -> None:
        others = (
            (one for one in self.items if one.review is not item.review) if item.is_shared else ()
        )
        if any(one.finding.key == item.finding.key for one in others):
            return
        alike = [i + 1 for i, other in enumerate(self._all) if other.kind == item.kind]
        self._all.insert(alike[-1] if alike else len(self._all), item)
        self.ask(self.item or (None if item.is_skipped else item))

    def advance(self) -> None:
        """Go to the next item that is open, and round again."""
        at = next((i for i, item in enumerate(self._all) if item is self.item), 0)
        ids = set(map(id, self.open))
        self.ask(next((i for i in [*self._all[at:], *self._all[:at]] if id(i) in ids), None))

    def take_out(self, items: Sequence[Question], *, obsolete: bool = False) -> None:
        self._gone |= dict.fromkeys(map(id, items), obsolete)
        self._marked -= set(map(id, items))
        self.advance()

    def bring_back(self, items: Sequence[Question]) -> None:
        """After an undo, what had become moot may stand again too."""
        # Their kind may have been looked at afresh since, and then their successors stand.
        standing = {item.identity: item for item in self.items}
        items = [standing.get(i.identity, i) if id(i) in self._gone else i for i in items]
        ids = set(map(id, items))
        self._gone = {
            key: obsolete for key, obsolete in self._gone.items() if not obsolete and key not in ids
        }
        self.ask(items[0])

    def replace(self, like: Question, items: Sequence[Question]) -> None:
        """Take a fresh look at one kind of one store, and stay at the same place in it."""
        old = [item for item in self.items if item.is_beside(like)]
        place = next((i for i, item in enumerate(old) if item is self.item), 0)
        at = next((i for i, item in enumerate(self._all) if item.is_beside(like)), len(self._all))
        marked = {item.finding.key for item in old if id(item) in self._marked}
        self._marked -= set(map(id, old))
        self._marked |= {id(item) for item in items if item.finding.key in marked}
        self._gone |= dict.fromkeys(map(id, old), False)
        self._all[at:at] = items
        self.item = items[min(place, len(items) - 1)] if items else self.item
        self.advance()

    def renew(self, items: Sequence[Question]) -> None:
        """Take in what the agent has proposed. An answer takes the place of its question."""
        at_hand, known = self.item, defaultdict(list)
        for old in self.items:
            known[old.identity].append(old)
        for item in items:
            same = known[item.identity]
            question = same.pop(0) if same else self._answered_by(item)
            if question is None:
                self.add(item)
            elif (
                question.finding.rule != PROPOSAL
                and question.finding.reasons != item.finding.reasons
            ):
                self.put_in_place(question, [with_choices_of(question.finding, item.finding)])
                at_hand = self.item if question is at_hand else at_hand
        self.ask(at_hand or next(iter(self.open), None))

    def _answered_by(self, new: Question) -> Question | None:
        own = (item for item in self.items if item.review is new.review)
        return next((item for item in own if answers(new.finding, item.finding)), None)

    def put_in_place(self, item: Question, findings: Sequence[Finding]) -> None:
        """Ask these instead: the members of a bundle, or the same item as it is shown now."""
        at = next(i for i, other in enumerate(self._all) if other is item)
        new = [item._replace(finding=finding) for finding in findings]
        if id(item) in self._marked and len(new) == 1:
            self._marked.add(id(new[0]))
        self._marked.discard(id(item))
        self._all[at : at + 1] = new
        self.ask(new[0])

    def choose_cursor(self) -> None:
        if self._shown and isinstance(row := self._shown[self.cursor], Question):
            self.item = row

    def is_stop(self, row: int) -> bool:
        return isinstance(self._shown[row], Question)

    def is_marked(self, row: int) -> bool:
        return id(self._shown[row]) in self._marked

    def draw(self, row: int, width: int) -> list[Text]:
        item = self._shown[row]
        if isinstance(item, str):
            return [fit_width(safe_text(item, "accent"), width)]
        if not isinstance(item, Question):
            title, count = safe_text(item[0], "heading"), safe_text(f" {item[1]}", "muted")
            heading = join_text(fit_width(title, width - count.cell_len), count)
            return [Text(), heading] if row else [heading]
        name, said = _name_and_gist(item.review.broker.view, item)
        name = "skipped ·" if item.is_skipped else name
        lead = safe_text(f"{name} " if 0 < len(name) <= width // 2 else "", "muted")
        gist = prose(said, "muted" if item.is_skipped else "", 200)
        return [fit_width(join_text(lead, gist), width)]

    def ask(self, item: Question | None) -> None:
        moved, self.item, self._shown = item is not self.item, item, []
        for heading, group in groupby(self.items, lambda item: item.kind.name):
            members = list(group)
            self._shown.append((heading, len(members)))
            for review, own in groupby(members, lambda item: item.review):
                self._shown += [self._store_names[review]] if self._store_names else []
                self._shown += own
        self.cursor = next((i for i, row in enumerate(self._shown) if row is item), 0)
        self.changed(self.cursor if moved else None)


def _name_and_gist(view: View, item: Question) -> tuple[str, str]:
    """A short name for the item's file, unless the message names it, and the message."""
    finding, card = shown_finding(item), view.card(item.finding.path)
    name, said = stem(view.name_of(finding.path)), with_short_paths(view, finding.message)
    if card and card.type:  # Agents begin each file's name with its type.
        name = name.removeprefix(f"{card.type}_").removeprefix(f"{card.type}-")
    ref = finding.refs[0]
    if rule_of(finding.rule).quotes and ref.is_statement and not finding.members:
        return "" if finding.rule == "inbox" else name, mask_secrets(ref.words, *item.sources)
    is_edit = finding.change is None or finding.change.action == "edit"
    if finding.rule == "changed" and is_edit:  # The heading says what it is.
        return "", card.title if card else name
    is_named = finding.rule == "tidying" or (card and card.title in said)
    needs_name = (item.kind.follows or item.kind.asks_if_true) and not is_named
    return name if needs_name else "", _FOLDERS.sub("", said)
