"""The review screen: Findings one at a time, each settled with one key."""

import asyncio
from collections.abc import Callable, Iterable, Sequence

from textual.app import ComposeResult

from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line
from memtend.tui.flows.choices import likely_homes, take
from memtend.tui.flows.common import apply
from memtend.tui.keys import CLOSE, Key
from memtend.tui.markdown import inline
from memtend.tui.rows import Page, Rows, fitted, joined, shown
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.dialog import Dialog
from memtend.tui.screens.lists import Listing

_SKIP, _UNDO = Key("skip", "n", "skip"), Key("undo", "u", "undo")
_MOST_ROWS = 12


class Review(Dialog[None]):
    def __init__(
        self, browser: Browser, title: str, find: Callable[[View], Iterable[Finding]]
    ) -> None:
        super().__init__(title, "-large -split")
        self._browser, self._find = browser, find
        self._list = Listing[Finding]("list", [], self._row)
        self._page = Page(id="text")
        self._skipped: set[str] = set()
        # Each step taken: the finding, the operation's id unless it was skipped, and if it settled.
        self._steps: list[tuple[Finding, int | None, bool]] = []
        self._said = ""

    def body(self) -> ComposeResult:
        yield self._list
        yield self._page

    async def load(self) -> None:
        view = self._browser.broker.view
        self._list.items = await asyncio.to_thread(lambda: list(self._find(view)))

    def on_mount(self) -> None:
        self.shell.flow(self._show(0))

    @property
    def finding(self) -> Finding | None:
        return self._list.item

    @property
    def keys(self) -> Sequence[Key]:
        undo = [_UNDO] * bool(self._steps)
        if self.finding is None or self._all_skipped:
            return Key("cancel", "enter escape q", "close"), *undo
        choices = [
            Key(f"choose {i}", choice.key + " enter" * (i == 0), choice.label)
            for i, choice in enumerate(self.finding.choices)
        ]
        return *choices, _SKIP, *undo, CLOSE

    @property
    def rows(self) -> Rows:
        return self._list

    def moved(self) -> None:
        self._skipped -= {self.finding.key} if self.finding else set()
        self.shell.flow(self._show(self._list.cursor))

    def perform(self, key: Key) -> None:
        if key.id.startswith("choose"):
            self.shell.flow(self._choose(int(key.id.split()[1])))
        else:
            super().perform(key)

    async def do_skip(self) -> None:
        if finding := self.finding:
            self._skipped.add(finding.key)
            self._steps.append((finding, None, False))
            self._said = "Skipped."
            await self._show(self._list.cursor)

    async def do_undo(self) -> None:
        finding, operation, _ = self._steps[-1]
        self._said = "Brought back."
        if operation is not None:
            plan = await asyncio.to_thread(self._browser.broker.plan_undo, operation)
            self._said = (await apply(self._browser, plan, quiet=True)).summary
            await self.load()
        self._steps.pop()
        self._skipped.discard(finding.key)
        keys = [one.key for one in self._list.items]
        await self._show(keys.index(finding.key) if finding.key in keys else self._list.cursor)

    async def _choose(self, number: int) -> None:
        finding = self.finding
        if finding is None:
            return
        choice = finding.choices[number]
        try:
            plan = await take(self._browser, finding, choice)
            if plan and plan.changes:
                latest = await asyncio.to_thread(self._browser.broker.log)
                self._steps.append((finding, latest[0].id, choice.settles))
                self._said = f"✓ {plan.summary}"
        finally:  # After a clash too: the list should show what is there now.
            await self.load()
            await self._show(self._list.cursor)

    @property
    def _all_skipped(self) -> bool:
        return all(finding.key in self._skipped for finding in self._list.items)

    async def _show(self, start: int) -> None:
        """Show the first finding from `start` on, and round again, that was not skipped."""
        findings = self._list.items
        order = [*range(start, len(findings)), *range(min(start, len(findings)))]
        row = next((row for row in order if findings[row].key not in self._skipped), None)
        self._list.changed(row or 0)
        done = sum(settled for *_, settled in self._steps)
        self.box.border_subtitle = f"{done} done · {len(findings)} left"
        if row is None:
            left = f"{len(findings)} skipped, for another day." if findings else "Nothing is left."
            lines: list[Line] = [("", shown(f"✓ All done. {left}", "success"))]
        else:
            lines = await self._describe(findings[row])
        # What the last key did comes first, where a small screen cannot cut it off.
        said: list[Line] = [("", shown(self._said, "muted")), BLANK] if self._said else []
        self._page.show([*said, *lines])
        self.bar.show(self.keys)

    async def _describe(self, finding: Finding) -> list[Line]:
        view = self._browser.broker.view
        facts = (fact for doc in view.documents([finding.path]) for fact in doc.facts)
        fact = next((fact for fact in facts if fact.line == finding.line), None)
        where = finding.path + f":{finding.line}" * bool(finding.line)
        about = " · ".join(filter(None, [fact and fact.date, fact and fact.source, where]))
        message = inline(finding.message)
        message.style = "title"
        lines: list[Line] = [("", message), ("", shown(about, "muted")), BLANK]
        for i, choice in enumerate(finding.choices):
            label = joined(shown(choice.label), shown("  enter" * (i == 0), "muted"))
            lines.append((shown(f"{choice.key}  ", "key"), label))
        for choice in (choice for choice in finding.choices if choice.asks == "entry"):
            try:
                homes = await likely_homes(self._browser, choice.initial)
            except MemtendError:
                continue
            for doc in view.documents(homes[:1]):
                name = joined(shown(doc.title, "title"), shown(f"  {doc.path}", "muted"))
                lines += [BLANK, ("", shown("Closest entry", "heading")), ("", name)]
                current = [fact for fact in doc.facts if fact.state != "superseded"]
                lines += [
                    (shown("• ", "muted"), inline(f.text[:200])) for f in current[:_MOST_ROWS]
                ]
        return lines

    def _row(self, finding: Finding, width: int) -> list[Line]:
        skipped = finding.key in self._skipped
        text = shown("skipped · " * skipped + finding.message[:200], "muted" * skipped)
        return [("", fitted(text, width))]
