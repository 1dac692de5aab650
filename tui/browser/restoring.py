"""After an abnormal end: offering the saved workspace, and putting it back on the screen."""

from collections.abc import Awaitable, Callable
from functools import partial

from memtend.core.actions.entries import bring_back
from memtend.core.storage.workspace import SavedWorkspace
from memtend.core.text.encoding import merge_text
from memtend.tui.browser.crash_recovery import (
    ANYWHERE,
    CAPTURE,
    EDIT,
    ON_AN_ENTRY,
    CrashRecovery,
    State,
    UnsavedText,
    fact_digest,
)
from memtend.tui.browser.three_panes import ThreePanes
from memtend.tui.diffs import text_lines
from memtend.tui.flows import facts
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.editing import edit_here
from memtend.tui.flows.writing import ask_text, commit
from memtend.tui.keys import BROWSING, Key
from memtend.tui.panes.index_columns import ORDERS
from memtend.tui.screens.dialog import Notice
from memtend.tui.threads import run_detached

_OFFER = (
    Key("restore", "enter y", "restore"),
    Key("discard", "n", "discard"),
    Key("cancel", "escape", "ask next time"),
)


class Restorer:
    def __init__(
        self,
        panes: ThreePanes,
        recovery: CrashRecovery,
        flow_context: Callable[[], FlowContext],
        start_search: Callable[[str], Awaitable[None]],
    ) -> None:
        self._panes, self._recovery = panes, recovery
        self._flow_context, self._start_search = flow_context, start_search

    async def offer(self, found: SavedWorkspace) -> None:
        answer: str | None = "discard"
        if state := State.of(found.read()):
            lines = text_lines("memtend did not end normally last time.", "")
            lines += text_lines(f"You were in {state.path or state.place.title}.")
            if state.draft:
                lines += text_lines(f"Unsaved: {state.draft.title}", "warning")
            answer = await self._panes.app.ask(Notice("Restore the workspace?", lines, _OFFER))
        self._recovery.begins("")
        state = State.of(found.read())  # A purge may have erased it while we asked.
        if state and answer == "restore":
            await self._show(state)
            if self._recovery.adopt(found) and state.draft:
                await self._resume(state, state.draft)
        else:
            found.close(keep=answer is None)
            self._recovery.offered = None

    async def _show(self, state: State) -> None:
        entry = self._panes.entry
        await run_detached(self._panes.broker.refresh)
        self._panes.index.order = state.order if state.order in ORDERS else self._panes.index.order
        self._panes.index.marked = set(state.marks)
        self._panes.reload()
        self._panes.tree_pane.unfold_to(state.place)
        self._panes.list_entries()
        if state.query:
            await self._start_search(state.query)
            await self._panes.search.wait_for_hits()
            self._panes.search.leave()
        if state.path and self._panes.broker.view.card(state.path):
            self._panes.visit(state.path, state.line)
            held = entry.facts
            entry.mark(fact for fact in held if fact_digest(fact) in state.marked_facts)
            lines = [fact.line for fact in held if fact_digest(fact) == state.fact]
            near = state.line or 0
            self._panes.show_entry(
                min(lines, key=lambda line: abs(line - near), default=state.line)
            )
        self._panes.activate(
            {"tree": self._panes.tree_pane, "entry": entry}.get(state.pane, self._panes.index)
        )

    async def _resume(self, state: State, draft: UnsavedText) -> None:
        """Open the draft where it was. If what it was for has gone, it is a note for the inbox."""
        if draft.key == EDIT:
            await self._resume_editing(draft)
            return
        now = self._recovery.state()
        fits = draft.key in ON_AN_ENTRY and (now.path, now.marks) == (state.path, state.marks)
        if draft.key == "facts.supersede":
            fits = fits and now.fact == state.fact
            if fits:
                self._panes.choose_fact()
        elif draft.key == "entries.move":  # In the entry pane, it asks for other things first.
            fits = fits and now.pane != "entry"
        key = next((key for key in BROWSING if key.id == draft.key), None)
        if (
            key
            and (fits or key.id in ANYWHERE)
            and not key.why_not(self._panes.broker, self._panes.selection)
        ):
            self._recovery.returns(draft)
            self._panes.perform(key)
        else:
            self._recovery.returns(draft._replace(key=CAPTURE))
            await facts.capture(self._flow_context())

    async def _resume_editing(self, draft: UnsavedText) -> None:
        path = draft.title
        if doc := self._panes.broker.view.optional_document(path):
            merged, _ = merge_text(draft.base, draft.text, doc.text)
            self._recovery.returns(draft._replace(text=merged))
            await edit_here(self._flow_context(), path, draft.line)
            return
        self._recovery.returns(draft)
        await ask_text(
            self._flow_context(),
            path,
            lambda text: commit(
                self._flow_context(), partial(bring_back, path=path, data=text.encode())
            ),
            about=text_lines(
                "This file has gone, or cannot be read. Saving makes it anew.", "warning"
            ),
            multiline=True,
            line=draft.line,
            classes="-large",
        )
