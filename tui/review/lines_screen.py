"""The line-by-line screen: a text shown whole, with a decision for any of its statements."""

import asyncio
from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from memtend.core.errors import MemtendError
from memtend.core.finding import Choice
from memtend.core.plan import Plan
from memtend.core.sheet import EDIT, KEEP, REVERT, Decision, Sheet, SheetRow
from memtend.core.text.names import counted
from memtend.tui.diffs import Line, text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import ask_text, commit
from memtend.tui.keys import CANCEL, HELP, Key
from memtend.tui.review.lines_text import row_lines, sheet_secrets
from memtend.tui.rows import Page, Rows
from memtend.tui.screens.dialog import Dialog, Notice
from memtend.tui.screens.lists import Option, Picker

_BACK = Key("back", "escape", "back")
_LEAVING = (Key("apply", "enter y", "apply them"), Key("discard", "n", "discard them"), CANCEL)


async def go_line_by_line(context: FlowContext, choice: Choice) -> Plan | None:
    """Open a choice's sheet. Return the Plan that was applied, or None if the person went back."""
    assert choice.sheet is not None
    sheet = await asyncio.to_thread(choice.sheet, context.broker.view)
    return await context.app.ask(LinesScreen(context, sheet))


class _Statements(Rows):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__("text")
        self._sheet, self._secrets = sheet, sheet_secrets(sheet)
        self.decisions = dict(sheet.suggested)
        self.stops = [at for at, row in enumerate(sheet.rows) if row.choices]

    @property
    def count(self) -> int:
        return len(self._sheet.rows)

    def is_stop(self, row: int) -> bool:
        return bool(self._sheet.rows[row].choices)

    def draw(self, row: int, width: int) -> list[Text]:
        sheet = self._sheet
        lines = row_lines(sheet, sheet.rows[row], self.decisions.get(row), self._secrets)
        return [line for lead, text in lines for line in self.wrapped(text, width, lead)]


class LinesScreen(Dialog[Plan]):
    """Collects decisions, applies them as one Plan, and answers with that."""

    def __init__(self, context: FlowContext, sheet: Sheet) -> None:
        super().__init__(sheet.title, "-large -lines")
        self._flow_context, self._sheet = context, sheet
        self._list = _Statements(sheet)
        self._status = Page(id="status")
        self._earlier: list[tuple[int, dict[int, Decision]]] = []  # The cursor and the decisions.
        self._list.go(min(sheet.suggested or self._list.stops, default=0))

    def body(self) -> ComposeResult:
        yield self._list
        yield self._status

    def on_mount(self) -> None:
        self._show()

    @property
    def rows(self) -> Rows:
        return self._list

    @property
    def keys(self) -> Sequence[Key]:
        names = {KEEP: "keep", EDIT: "edit", REVERT: "revert"}
        choices = self._row.choices if self._list.stops else {}
        keys = [Key(names[key], key, label) for key, label in choices.items()]
        if choices and self._sheet.target:
            keys += [Key("section", "m", "section"), Key("leave", "p", "pass")]
        elif choices:
            keys.append(Key("revert_rest", "X", "revert the rest"))
        undo = [Key("undo", "u", "undo")] if self._earlier else []
        return *keys, Key("skip", "n", ""), *undo, Key("apply", "enter", "apply"), HELP, _BACK

    @property
    def unapplied(self) -> int:
        return len(self._list.decisions.items() - self._sheet.suggested.items())

    @property
    def _row(self) -> SheetRow:
        return self._sheet.rows[self._list.cursor]

    @property
    def _decision(self) -> Decision:
        """The decision on the cursor's row, or else what keeping it would be."""
        kept = Decision(KEEP, section=self._row.section)
        return self._list.decisions.get(self._list.cursor, kept)

    def moved(self) -> None:
        self._show()

    def do_keep(self) -> None:
        self._decide(self._decision._replace(key=KEEP, text=""))

    def do_revert(self) -> None:
        self._decide(Decision(REVERT))

    def do_leave(self) -> None:
        self._decide(None)

    def do_skip(self) -> None:
        later = (at for at in self._list.stops if at > self._list.cursor)
        self._list.changed(next(later, self._list.cursor))
        self._show()

    def do_revert_rest(self) -> None:
        self._remember()
        for at in self._list.stops:
            self._list.decisions.setdefault(at, Decision(REVERT))
        self._list.changed()
        self._show()

    def do_undo(self) -> None:
        cursor, self._list.decisions = self._earlier.pop()
        self._list.changed(cursor)
        self._show()

    async def do_edit(self) -> None:
        fact = self._row.piece.fact
        assert fact is not None

        async def accept(text: str) -> str:
            if not text.strip():
                raise MemtendError("The text is empty.")
            return text

        start = self._decision.text or fact.text
        if text := await ask_text(self._flow_context, "In your words", accept, start):
            self._decide(self._decision._replace(key=EDIT, text=text))

    async def do_section(self) -> None:
        chosen = (decision.section for decision in self._list.decisions.values())
        titles = dict.fromkeys([self._decision.section, *self._sheet.sections, *chosen])
        options = [self._section_option(title) for title in titles]
        picker = Picker(f"Section of {self._sheet.target}", options, other=self._section_option)
        if section := await self.app.ask(picker):
            self._decide(self._decision._replace(section=section))

    def _section_option(self, title: str) -> Option[str]:
        return Option(title, title, "" if title in self._sheet.sections else "a new section")

    async def do_apply(self) -> None:
        """Apply the decisions. If that is refused, they stay on the screen, with the reason."""
        decisions = dict(self._list.decisions)
        try:
            plan = await commit(
                self._flow_context, lambda view: self._sheet.plan(view, decisions), quiet=True
            )
        except MemtendError as error:
            self._show(text_lines(str(error), "error"))
            return
        if plan:
            self.answer(plan)

    async def do_back(self) -> None:
        if self._list.decisions == self._sheet.suggested:
            self.answer(None)
            return
        lines = text_lines("What you decided here has not been written yet.", "")
        answer = await self.app.ask(Notice("Apply your decisions?", lines, _LEAVING))
        if answer == "apply":
            await self.do_apply()
        elif answer == "discard":
            self.answer(None)

    def _decide(self, decision: Decision | None) -> None:
        self._remember()
        if decision:
            self._list.decisions[self._list.cursor] = decision
        else:
            self._list.decisions.pop(self._list.cursor, None)
        self.do_skip()

    def _remember(self) -> None:
        self._earlier.append((self._list.cursor, dict(self._list.decisions)))

    def _show(self, problem: Sequence[Line] = ()) -> None:
        verb = "to keep" if self._sheet.target else "decided"
        count = f"{len(self._list.decisions)} of {counted(len(self._list.stops), 'line')} {verb}."
        self._status.show(problem or text_lines(f"{count} {self._sheet.undecided}"))
        self._status.refresh(layout=True)
        self.bar.show(self.keys)
