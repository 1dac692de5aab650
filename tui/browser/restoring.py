"""After an abnormal end: offering the saved workspace, and putting it back on the screen."""

from functools import partial

from memtend.core.actions.entries import bring_back
from memtend.core.storage.workspace import SavedWorkspace
from memtend.core.text.encoding import merge_text
from memtend.tui.background import run_detached
from memtend.tui.crash_recovery import (
    ANYWHERE,
    CAPTURE,
    EDIT,
    ON_AN_ENTRY,
    State,
    UnsavedText,
    fact_digest,
)
from memtend.tui.flows import facts
from memtend.tui.flows.common import ask_text, commit, text_lines
from memtend.tui.flows.editing import edit_here
from memtend.tui.keys import BROWSING, Key
from memtend.tui.panes.index import ORDERS
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.dialog import Notice

_OFFER = (
    Key("restore", "enter y", "restore"),
    Key("discard", "n", "discard"),
    Key("cancel", "escape", "ask next time"),
)


async def offer(browser: Browser, found: SavedWorkspace) -> None:
    answer: str | None = "discard"
    if state := State.of(found.read()):
        lines = text_lines("memtend did not end normally last time.", "")
        lines += text_lines(f"You were in {state.path or state.place.title}.")
        lines += text_lines(f"Unsaved: {state.draft.title}", "warning") if state.draft else []
        answer = await browser.shell.ask(Notice("Restore the workspace?", lines, _OFFER))
    browser.workspace.begins("")
    state = State.of(found.read())  # A purge may have erased it while we asked.
    if state and answer == "restore":
        await _show(browser, state)
        if browser.workspace.adopt(found) and state.draft:
            await _resume(browser, state, state.draft)
    else:
        found.close(keep=answer is None)
        browser.workspace.offered = None


async def _show(browser: Browser, state: State) -> None:
    entry = browser.entry
    await run_detached(browser.broker.refresh)
    browser.index.order = state.order if state.order in ORDERS else browser.index.order
    browser.index.marked = set(state.marks)
    browser.reload()
    browser.places.unfold_to(state.place)
    browser.list_entries()
    if state.query:
        await browser.searching.open(state.query)
        await browser.searching.done()
    if state.path and browser.broker.view.card(state.path):
        browser.visit(state.path, state.line)
        held = entry.parts.doc.facts if entry.parts else []
        entry.mark(fact for fact in held if fact_digest(fact) in state.marked_facts)
        lines = [fact.line for fact in held if fact_digest(fact) == state.fact]
        near = state.line or 0
        browser.show_entry(min(lines, key=lambda line: abs(line - near), default=state.line))
    browser.activate({"tree": browser.places, "entry": entry}.get(state.pane, browser.index))


async def _resume(browser: Browser, state: State, draft: UnsavedText) -> None:
    """Open the draft where it was. If what it was for has gone, it is a note for the inbox."""
    if draft.key == EDIT:
        await _resume_editing(browser, draft)
        return
    now = browser.workspace.state()
    fits = draft.key in ON_AN_ENTRY and (now.path, now.marks) == (state.path, state.marks)
    if draft.key == "facts.supersede":
        fits = fits and now.fact == state.fact
    elif draft.key == "entries.move":  # In the entry pane, it asks for other things first.
        fits = fits and now.pane != "entry"
    key = next((key for key in BROWSING if key.id == draft.key), None)
    if key and (fits or key.id in ANYWHERE) and not key.why_not(browser):
        browser.workspace.returns(draft)
        browser.perform(key)
    else:
        browser.workspace.returns(draft._replace(key=CAPTURE))
        await facts.capture(browser)


async def _resume_editing(browser: Browser, draft: UnsavedText) -> None:
    path = draft.title
    if doc := next(browser.broker.view.documents([path]), None):
        merged, _ = merge_text(draft.base, draft.text, doc.text)
        browser.workspace.returns(draft._replace(text=merged))
        await edit_here(browser, path, draft.line)
        return
    browser.workspace.returns(draft)
    await ask_text(
        browser,
        path,
        lambda text: commit(browser, partial(bring_back, path=path, data=text.encode())),
        about=text_lines("This file has gone, or cannot be read. Saving makes it anew.", "warning"),
        multiline=True,
        line=draft.line,
        classes="-large",
    )
