"""The screen of a Sheet. Every list of decisions has these keys, and this way of leaving."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult

from memtend.core.errors import MemtendError
from memtend.core.sheet import KEEP, REMOVE, Decision, Decisions, Row, Sheet
from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.diffs import Line, text_lines
from memtend.tui.keys import ASK, HELP, Key
from memtend.tui.rows import Page, Rows
from memtend.tui.screens.dialog import Dialog
from memtend.tui.screens.lists import Option, Picker
from memtend.tui.screens.prompt import Prompt
from memtend.tui.screens.session import OPEN, open_entry
from memtend.tui.screens.sheet_rows import SheetText

T = TypeVar("T")

_FEW = 4  # Rows. So few stand in a small box.
_TOGGLE = Key("toggle", "space", "", "Tick or clear it; where all are decided, the next choice")
_GROUP_KEYS = (
    Key("tick_group", "a", "group", "Tick or clear the whole group"),
    Key("next_group", "tab", "", "Go to the next group"),
)
_COPYING_KEYS = (Key("section", "m", "section"), Key("clear", "p", "pass"))
_REMOVE_REST = Key("remove_rest", "X", "", "As x, for every row that is not decided")
_SKIP = Key("skip", "n", "", "Go to the next row")
_SORT = Key("sort", "S", "sort")
_UNDO = Key("undo", "u", "undo")
_BACK = Key("back", "escape", "back")


class _SheetRows(Rows):
    def __init__(self, view: View, sheet: Sheet, decisions: Decisions) -> None:
        super().__init__("text")
        self._sheet, self._text = sheet, SheetText(view, sheet)
        self.decisions = dict(decisions)
        self.order = list(next(iter(sheet.orders.values()), range(len(sheet.rows))))

    @property
    def count(self) -> int:
        return len(self.order)

    def is_stop(self, row: int) -> bool:
        shown = self._sheet.rows[self.order[row]]
        return bool(shown.choices) or shown.kind == "group"

    def draw(self, row: int, width: int) -> list[Text]:
        lines = self._text.lines(self.order[row], self.decisions)
        return [line for lead, text in lines for line in self.wrapped(text, width, lead)]


class SheetScreen(Dialog[T]):
    """Collects decisions, and answers with what `finish` makes of them.

    If that gives None or is refused, the decisions stay on the screen. `status` says what they
    would come to, and may take its time. `complete` asks for whatever else a row's decision needs.
    If `ask_agent` gives True, the screen is left.
    """

    def __init__(
        self,
        view: View,
        sheet: Sheet,
        finish: Callable[[Decisions], Awaitable[T | None]],
        *,
        status: Callable[[Decisions], list[Line]] | None = None,
        verb: str = "apply",
        complete: Callable[[int, Decision], Awaitable[Decision | None]] | None = None,
        ask_agent: Callable[[Decisions], Awaitable[bool]] | None = None,
        classes: str = "",
    ) -> None:
        is_small = len(sheet.rows) <= _FEW and not (status or sheet.target)
        super().__init__(sheet.title, f"-sheet {classes} {'' if is_small else '-large -lines'}")
        self._view, self._sheet, self._finish = view, sheet, finish
        self._status_of, self._go_on = status or self._count, Key("finish", "enter", verb)
        self._complete, self._ask_agent = complete, ask_agent
        self._list = _SheetRows(view, sheet, sheet.suggested)
        self._status = Page(id="status")
        self._order = next(iter(sheet.orders), "")
        self._earlier: list[tuple[int, dict[int, Decision]]] = []  # The cursor and the decisions.
        picked = [row for row, at in enumerate(self._list.order) if at in sheet.suggested]
        self._list.go(min(picked if picked and sheet.target else self._stops(), default=0))

    def body(self) -> ComposeResult:
        yield self._list
        yield self._status

    def on_mount(self) -> None:
        self.app.flow(self._show_status())

    @property
    def rows(self) -> Rows:
        return self._list

    @property
    def item_keys(self) -> Sequence[Key]:
        labels: dict[str, str] = {}
        for at in self._chosen:
            labels = {**self._sheet.rows[at].choices, **labels}
        return [Key(f"choose {key}", key, label) for key, label in labels.items()]

    @property
    def keys(self) -> Sequence[Key]:
        sheet, keys = self._sheet, list(self.item_keys)
        if keys and sheet.target:
            keys += _COPYING_KEYS
        elif any(REMOVE in row.choices for row in sheet.rows) and not sheet.settle:
            keys.append(_REMOVE_REST)
        if any(row.kind == "group" for row in sheet.rows):
            keys += _GROUP_KEYS
        keys += [_SORT] if sheet.orders else []
        keys += [OPEN] if self._chosen and sheet.rows[self._chosen[0]].place else []
        keys += [ASK] if self._ask_agent else []
        keys += [_UNDO] if self._earlier else []
        return *keys, _TOGGLE, _SKIP, self._go_on, HELP, _BACK

    @property
    def unapplied(self) -> int:
        now, first = self._list.decisions, self._sheet.suggested
        return sum(now.get(at) != first.get(at) for at in now.keys() | first.keys())

    def moved(self) -> None:
        self.bar.show(self.keys)

    def on_rows_moved(self, event: Rows.Moved) -> None:
        event.prevent_default()
        self.moved()
        if event.opened:
            self.do_toggle()

    def perform(self, key: Key) -> None:
        if key.id.startswith("choose"):
            self.app.flow(self._choose(key.keys))
        else:
            super().perform(key)

    def do_toggle(self) -> None:
        if len(self._chosen) != 1 or self._is_on_group:
            self.do_tick_group()
            return
        (at,) = self._chosen
        row, now = self._sheet.rows[at], self._list.decisions.get(at)
        if now and self._sheet.settle:
            by_label: dict[str, str] = {}  # Two keys may do the same.
            for key, label in row.choices.items():
                if key not in row.typed:
                    by_label.setdefault(label, key)
            keys = list(by_label.values())
            after = keys.index(now.key) + 1 if now.key in keys else 0
            self._decide({at: Decision(keys[after % len(keys)])}, stays=True)
        else:
            self._decide({at: None if now else _ticked(row)})

    def do_tick_group(self) -> None:
        """Take all of the group, or keep all of it if it is all taken."""
        members, rows = self._group(), self._sheet.rows
        kept = [at for at in members if self._list.decisions.get(at, Decision(KEEP)).key == KEEP]
        changes = {at: _ticked(rows[at]) for at in kept} or dict.fromkeys(members, Decision(KEEP))
        self._decide(changes, stays=True)

    def do_next_group(self) -> None:
        groups = [at for at, row in enumerate(self._sheet.rows) if row.kind == "group"]
        self._list.go_to_top(next((at for at in groups if at > self._list.cursor), groups[0]))
        self.moved()

    def do_clear(self) -> None:
        self._decide(dict.fromkeys(self._chosen))

    def do_skip(self) -> None:
        later = (row for row in self._stops() if row > self._list.cursor)
        self._list.changed(next(later, self._list.cursor))
        self.moved()

    def do_remove_rest(self) -> None:
        rows = enumerate(self._sheet.rows)
        rest = [at for at, row in rows if REMOVE in row.choices and at not in self._list.decisions]
        self._decide(dict.fromkeys(rest, Decision(REMOVE)), stays=True)

    def do_sort(self) -> None:
        names = list(self._sheet.orders)
        self._order = names[(names.index(self._order) + 1) % len(names)]
        self._list.order = list(self._sheet.orders[self._order])
        self._earlier = [(0, decisions) for _, decisions in self._earlier]
        self._list.changed(0, from_top=True)
        self.app.flow(self._show_status())

    def do_undo(self) -> None:
        cursor, self._list.decisions = self._earlier.pop()
        self._list.changed(cursor)
        self.app.flow(self._show_status())

    async def do_open(self) -> None:
        if place := self._sheet.rows[self._chosen[0]].place:
            await open_entry(self.app, self._view, place.path, place.line)

    async def do_section(self) -> None:
        (at,) = self._chosen
        decision = self._list.decisions.get(at) or Decision(KEEP, "", self._sheet.rows[at].section)
        chosen = (other.section for other in self._list.decisions.values())
        titles = dict.fromkeys([decision.section, *self._sheet.sections, *chosen])
        options = [self._section_option(title) for title in titles]
        picker = Picker(f"Section of {self._sheet.target}", options, other=self._section_option)
        if section := await self.app.ask(picker):
            self._decide({at: decision._replace(section=section)})

    async def do_finish(self) -> None:
        try:
            result = await self._finish(dict(self._list.decisions))
        except MemtendError as error:
            self._show(text_lines(str(error), "error"))
            return
        if result is not None:
            self.answer(result)

    async def do_ask(self) -> None:
        if self._ask_agent and await self._ask_agent(self._list.decisions):
            self.answer(None)

    async def do_back(self) -> None:
        if await self.may_drop(self.unapplied):
            self.answer(None)

    @property
    def _is_on_group(self) -> bool:
        order = self._list.order
        return bool(order) and self._sheet.rows[order[self._list.cursor]].kind == "group"

    @property
    def _chosen(self) -> list[int]:
        """The row under the cursor, or on a group's title all of its rows."""
        if self._is_on_group:
            return self._group()
        shown = self._list.order[self._list.cursor : self._list.cursor + 1]
        return [at for at in shown if self._sheet.rows[at].choices]

    def _group(self) -> list[int]:
        """The rows of the cursor's group. A sheet that has groups has one order."""
        rows, cursor = self._sheet.rows, self._list.cursor
        titles = [at for at, row in enumerate(rows) if row.kind == "group"]
        start = max((at for at in titles if at <= cursor), default=len(rows))
        end = min((at for at in titles if at > cursor), default=len(rows))
        return [at for at in range(start + 1, end) if rows[at].choices]

    def _stops(self) -> list[int]:
        return [row for row, at in enumerate(self._list.order) if self._sheet.rows[at].choices]

    async def _choose(self, key: str) -> None:
        changes: dict[int, Decision | None] = {}
        for at in (at for at in self._chosen if key in self._sheet.rows[at].choices):
            row, old = self._sheet.rows[at], self._list.decisions.get(at)
            text: str | None = ""
            if key in row.typed:
                start = old.text if old and old.text else row.typed[key]
                text = await self.app.ask(Prompt(row.choices[key].capitalize(), start))
                if not (text and text.strip()):
                    return
            changes[at] = decision = Decision(key, text or "", old.section if old else row.section)
            if self._complete:
                changes[at] = await self._complete(at, decision)
                if changes[at] is None:
                    return
        self._decide(changes, stays=self._is_on_group)

    def _decide(self, changes: Mapping[int, Decision | None], *, stays: bool = False) -> None:
        self._earlier.append((self._list.cursor, self._list.decisions))
        changed = {**self._list.decisions, **changes}
        decisions = {at: decision for at, decision in changed.items() if decision}
        rows = self._sheet.rows
        kept = {
            at: d for at, d in decisions.items() if decisions.keys().isdisjoint(rows[at].goes_with)
        }
        self._list.decisions = dict(self._sheet.settle(kept)) if self._sheet.settle else kept
        self._list.changed()
        self._list.refresh(layout=True)
        if not stays:
            self.do_skip()
        self.app.flow(self._show_status())

    def _section_option(self, title: str) -> Option[str]:
        return Option(title, title, "" if title in self._sheet.sections else "a new section")

    def _count(self, decisions: Decisions) -> list[Line]:
        if len(self._sheet.rows) <= _FEW and not self._sheet.target:
            return text_lines(self._sheet.about)
        verb = "to keep" if self._sheet.target else "decided"
        count = f"{len(decisions)} of {counted(len(self._stops()), 'line')} {verb}."
        return text_lines(f"{count} {self._sheet.about}")

    async def _show_status(self) -> None:
        self.bar.show(self.keys)
        decisions = self._list.decisions
        try:
            lines = await asyncio.to_thread(self._status_of, decisions)
        except MemtendError as error:
            lines = text_lines(str(error), "error")
        if decisions is self._list.decisions:
            self._show([*lines, *text_lines(f"Sorted {self._order}.")] if self._order else lines)

    def _show(self, lines: Sequence[Line]) -> None:
        self._status.show(lines)
        self._status.refresh(layout=True)


def _ticked(row: Row) -> Decision:
    untyped = (key for key in row.choices if key not in row.typed)
    return Decision(row.usual or next(untyped, KEEP), section=row.section)
