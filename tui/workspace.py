"""The workspace: the screen's state and the unsaved draft, kept against an abnormal end."""

import contextlib
from collections import Counter
from functools import partial
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from textual.widgets import Input

from memtend.core.errors import MemtendError
from memtend.core.storage.workspace import SavedWorkspace
from memtend.core.text.card import digest
from memtend.core.text.encoding import merge_text
from memtend.core.text.facts import Fact
from memtend.tui.keys import BROWSING, Key
from memtend.tui.panes.index import ORDERS
from memtend.tui.panes.tree import ALL, TAGS, Place
from memtend.tui.upkeep import detached

if TYPE_CHECKING:
    from memtend.tui.screens.browser import Browser
    from memtend.tui.screens.prompt import Prompt

_SECONDS = 10
_EDIT, _CAPTURE = "editing.here", "facts.capture"
# These keys ask before they do anything, so a draft can go back by pressing its key again.
_ANYWHERE = (_CAPTURE, "entries.new", "lifecycle.define")
_ON_AN_ENTRY = ("facts.add", "facts.supersede", "entries.set_field", "entries.move")
_OFFER = (
    Key("restore", "enter y", "restore"),
    Key("discard", "n", "discard"),
    Key("cancel", "escape", "ask next time"),
)


class Unsaved(NamedTuple):
    key: str  # The action that it was typed for.
    title: str  # Its dialog's. The editor's is the path.
    text: str
    base: str
    line: int | None  # In the editor.


class State(NamedTuple):
    """Facts are known by their digests, since lines move."""

    place: Place
    path: str | None
    line: int | None
    fact: str | None
    pane: str
    query: str
    order: str
    marks: list[str]
    marked_facts: list[str]
    draft: Unsaved | None

    @classmethod
    def of(cls, fields: dict[str, Any] | None) -> "State | None":
        try:
            state = cls(**fields or {})
            draft = Unsaved(*state.draft) if state.draft else None
            return state._replace(place=Place(*state.place), draft=draft)
        except TypeError:
            return None


def _name(fact: Fact | None) -> str | None:
    return digest(ascii(fact.identity).encode())[:16] if fact else None


class Workspace:
    def __init__(self, browser: "Browser") -> None:
        self._browser, self._saved = browser, browser.broker.workspace()
        self._key = ""
        self._prompt: Prompt | None = None
        self._returning: Unsaved | None = None  # On its way back into a dialog.
        self._last: object = None
        self._offered: SavedWorkspace | None = None
        # When each began. What began before a purge may hold its subject, and is not saved again.
        self._draft_epoch = self._query_epoch = self._swept_epoch = self._saved.epoch()

    def start(self, timed: bool) -> None:
        self._offered = self._saved.abandoned()
        if self._offered:
            self._browser.shell.flow(self._offer(self._offered))
        if timed:
            self._browser.set_interval(
                _SECONDS, lambda: self._browser.shell.background(self.save())
            )

    def stop(self, *, clean: bool) -> None:
        self._saved.close(keep=not clean)
        if self._offered:
            self._offered.close(keep=True)

    def begins(self, key: str) -> None:
        """An action starts."""
        self._key, self._prompt, self._draft_epoch = key, None, self._saved.epoch()
        if not self._browser.searching.query:
            self._query_epoch = self._draft_epoch

    def asks(self, prompt: "Prompt") -> None:
        """A prompt is about to be shown."""
        if self._returning:
            prompt.resume(self._returning.text)
            self._returning = None
        follows_up = self._prompt and self._prompt.subject != prompt.subject
        if not (follows_up and self._key in (*_ANYWHERE, *_ON_AN_ENTRY)):
            self._prompt = prompt

    # Saving

    async def save(self) -> None:
        state, epochs = self._state(), (self._draft_epoch, self._query_epoch)
        now = state, epochs, self._saved.epoch()
        if now != self._last and not self._offered:
            # Browsing must work where nothing can be saved. It is tried again next time.
            with contextlib.suppress(MemtendError, OSError):
                await detached(partial(self._saved.save, partial(self._harmless, state, *epochs)))
                self._last = now

    def _state(self) -> State:
        browser, entry = self._browser, self._browser.entry
        return State(
            browser.places.place,
            entry.path,
            entry.line,
            _name(entry.fact),
            str(browser.pane.id),
            browser.searching.query,
            browser.index.order,
            sorted(browser.index.marked),
            list(filter(None, map(_name, entry.marked))),
            self._returning or self._draft(),
        )

    def _draft(self) -> Unsaved | None:
        prompt, top = self._prompt, self._browser.app.screen
        # Behind a preview or a further question, these actions' text is still unsaved.
        waits = top is not self._browser and self._key in (_EDIT, *_ANYWHERE, *_ON_AN_ENTRY)
        if not (prompt and prompt.holds_draft and (top is prompt or waits)):
            return None
        key = self._key if prompt.line is None else _EDIT
        return Unsaved(key, prompt.subject, prompt.text, prompt.original, prompt.line)

    def _harmless(
        self, state: State, draft_epoch: bytes, query_epoch: bytes, epoch: bytes
    ) -> dict[str, Any]:
        """The state without what the guard would refuse, or a purge may have erased."""
        from memtend.core.guard import Guard

        if epoch != self._swept_epoch:
            self._browser.broker.refresh()
            self._swept_epoch = epoch
        view, draft = self._browser.broker.view, state.draft
        offences = Guard(view).offences
        if draft:
            # As in any edit, what the file already says is no offence.
            standing = Counter(offences(draft.base if draft.key == _EDIT else ""))
            refused = Counter(offences(draft.text)) - standing or any(offences(draft.title))
            draft = None if refused or draft_epoch != epoch else draft
        if not (state.path and view.card(state.path)):
            state = state._replace(path=None, fact=None, marked_facts=[])
        return state._replace(
            place=state.place if state.place.cards(view) or not state.place.name else ALL,
            query="" if query_epoch != epoch or any(offences(state.query)) else state.query,
            marks=[path for path in state.marks if view.card(path)],
            draft=draft,
        )._asdict()

    # Restoring

    async def _offer(self, found: SavedWorkspace) -> None:
        from memtend.tui.flows.common import said
        from memtend.tui.screens.dialog import Notice

        answer: str | None = "discard"
        if state := State.of(found.read()):
            lines = said("memtend did not end normally last time.", "")
            lines += said(f"You were in {state.path or state.place.title}.")
            lines += said(f"Unsaved: {state.draft.title}", "warning") if state.draft else []
            answer = await self._browser.shell.ask(Notice("Restore the workspace?", lines, _OFFER))
        self.begins("")
        state = State.of(found.read())  # A purge may have erased it while we asked.
        if state and answer == "restore":
            await self._show(state)
            # Its file becomes ours, so that the draft is never without one.
            self._saved, self._offered = found, None
            if state.draft and self._draft_epoch == found.epoch():
                await self._resume(state, state.draft)
        else:
            found.close(keep=answer is None)
            self._offered = None

    async def _show(self, state: State) -> None:
        browser, entry = self._browser, self._browser.entry
        await detached(browser.broker.refresh)
        browser.index.order = state.order if state.order in ORDERS else browser.index.order
        browser.index.marked = set(state.marks)
        browser.reload()
        self._unfold_to(state.place)
        browser.list_entries()
        if state.query:
            await browser.do_search()
            field = browser.query_one(Input)
            with field.prevent(Input.Changed):
                field.value = state.query
            browser.searching.changed(state.query)
            await browser.do_search_done()
        if state.path and browser.broker.view.card(state.path):
            browser.visit(state.path, state.line)
            facts = entry.parts.doc.facts if entry.parts else []
            for fact in (fact for fact in facts if _name(fact) in state.marked_facts):
                entry.go(self._row_of(fact))
                if fact not in entry.marked:
                    entry.toggle_mark()
            lines = [fact.line for fact in facts if _name(fact) == state.fact]
            near = state.line or 0
            browser.show_entry(min(lines, key=lambda line: abs(line - near), default=state.line))
        browser.activate({"tree": browser.places, "entry": entry}.get(state.pane, browser.index))

    def _row_of(self, fact: Fact) -> int:
        parts = self._browser.entry.parts
        return next(
            (i for i, part in enumerate(parts.all if parts else ()) if part.fact == fact), 0
        )

    def _unfold_to(self, place: Place) -> None:
        tree = self._browser.places
        above = [TAGS, place] if place.kind == "tag" else []
        if place.kind == "folder":
            names = accumulate(place.name.split("/"), "{}/{}".format)
            above = [Place("folder", name) for name in names]
        for parent, child in pairwise(above):
            tree.select(child)
            if tree.place != child:
                tree.select(parent)
                tree.toggle()
        tree.select(place)

    async def _resume(self, state: State, draft: Unsaved) -> None:
        """Open the draft where it was. If what it was for has gone, it is a note for the inbox."""
        from memtend.tui.flows import facts

        browser, now = self._browser, self._state()
        self._key, self._returning = draft.key, draft
        if draft.key == _EDIT:
            await self._resume_editing(draft)
            return
        fits = draft.key in _ON_AN_ENTRY and (now.path, now.marks) == (state.path, state.marks)
        if draft.key == "facts.supersede":
            fits = fits and now.fact == state.fact
        elif draft.key == "entries.move":  # In the entry pane, it asks for other things first.
            fits = fits and now.pane != "entry"
        key = next((key for key in BROWSING if key.id == draft.key), None)
        if key and (fits or key.id in _ANYWHERE) and not key.why_not(browser):
            browser.perform(key)
        else:
            self._key = _CAPTURE
            await facts.capture(browser)

    async def _resume_editing(self, draft: Unsaved) -> None:
        from memtend.core.actions.entries import bring_back
        from memtend.tui.flows.common import commit, said, typed
        from memtend.tui.flows.editing import edit_here

        browser, path = self._browser, draft.title
        if doc := next(browser.broker.view.documents([path]), None):
            self._returning = draft._replace(text=merge_text(draft.base, draft.text, doc.text)[0])
            await edit_here(browser, path, draft.line)
            return
        await typed(
            browser,
            path,
            lambda text: commit(browser, partial(bring_back, path=path, data=text.encode())),
            about=said("This file has gone, or cannot be read. Saving makes it anew.", "warning"),
            multiline=True,
            line=draft.line,
            classes="-large",
        )
