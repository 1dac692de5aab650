"""Saving the screen's state and the unsaved text, in case the browser ends abnormally."""

import contextlib
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.storage.workspace import SavedWorkspace
from memtend.core.text.card import digest
from memtend.core.text.facts import Fact
from memtend.tui.browser.three_panes import ThreePanes
from memtend.tui.panes.places import ALL, TreePlace
from memtend.tui.threads import run_detached

if TYPE_CHECKING:
    from memtend.tui.screens.prompt import Prompt

_SECONDS = 10
EDIT, CAPTURE = "editing.here", "facts.capture"
# These keys ask before they do anything, so a draft can go back by pressing its key again.
ANYWHERE = (CAPTURE, "entries.new", "lifecycle.define")
ON_AN_ENTRY = ("facts.add", "facts.supersede", "entries.set_field", "entries.move")


class UnsavedText(NamedTuple):
    key: str  # The action that it was typed for.
    title: str  # Its dialog's. The editor's is the path.
    text: str
    base: str
    line: int | None  # In the editor.
    values: dict[str, str] | None = None  # The further fields of a form.


class State(NamedTuple):
    """Facts are known by their digests, since lines move."""

    place: TreePlace
    path: str | None
    line: int | None
    fact: str | None
    pane: str
    query: str
    order: str
    marks: list[str]
    marked_facts: list[str]
    draft: UnsavedText | None

    @classmethod
    def of(cls, fields: dict[str, Any] | None) -> "State | None":
        try:
            state = cls(**fields or {})
            draft = UnsavedText(*state.draft) if state.draft else None
            return state._replace(place=TreePlace(*state.place), draft=draft)
        except TypeError:
            return None


def fact_digest(fact: Fact | None) -> str | None:
    return digest(ascii(fact.identity).encode())[:16] if fact else None


class CrashRecovery:
    def __init__(self, panes: ThreePanes) -> None:
        self._panes, self._saved = panes, panes.broker.workspace()
        self._key = ""
        self._prompt: Prompt | None = None
        self._returning: UnsavedText | None = None  # On its way back into a dialog.
        self._last: object = None
        self.offered: SavedWorkspace | None = None
        # When each began. What began before a purge may hold its subject, and is not saved again.
        self._draft_epoch = self._query_epoch = self._swept_epoch = self._saved.epoch()

    def start(self, timed: bool) -> SavedWorkspace | None:
        """Start saving, and return the workspace of a browser that ended abnormally, if any."""
        self.offered = self._saved.abandoned()
        if timed:
            self._panes.set_interval(_SECONDS, lambda: self._panes.app.background(self.save()))
        return self.offered

    def stop(self, *, clean: bool) -> None:
        self._saved.close(keep=not clean)
        if self.offered:
            self.offered.close(keep=True)

    def begins(self, key: str) -> None:
        """An action starts."""
        self._key, self._prompt, self._draft_epoch = key, None, self._saved.epoch()
        if not self._panes.search.query:
            self._query_epoch = self._draft_epoch

    def asks(self, prompt: "Prompt") -> None:
        """A prompt is about to be shown."""
        if self._returning:
            prompt.resume(self._returning.text)
            prompt.fill(self._returning.values or {})
            self._returning = None
        follows_up = self._prompt and self._prompt.subject != prompt.subject
        if not (follows_up and self._key in (*ANYWHERE, *ON_AN_ENTRY)):
            self._prompt = prompt

    def adopt(self, found: SavedWorkspace) -> bool:
        """Make its file ours, so that its draft is never without one. False after a purge."""
        self._saved, self.offered = found, None
        return self._draft_epoch == found.epoch()

    def returns(self, draft: UnsavedText) -> None:
        """The next prompt starts from this draft."""
        self._key, self._returning = draft.key, draft

    async def save(self) -> None:
        state, epochs = self.state(), (self._draft_epoch, self._query_epoch)
        now = state, epochs, self._saved.epoch()
        if now != self._last and not self.offered:
            # Browsing must work where nothing can be saved. It is tried again next time.
            with contextlib.suppress(MemtendError, OSError):
                await run_detached(
                    partial(self._saved.save, partial(self._harmless, state, *epochs))
                )
                self._last = now

    def state(self) -> State:
        panes, entry = self._panes, self._panes.entry
        return State(
            panes.tree_pane.place,
            entry.path,
            entry.line,
            fact_digest(entry.fact),
            str(panes.pane.id),
            panes.search.query,
            panes.index.order,
            sorted(panes.index.marked),
            list(filter(None, map(fact_digest, entry.marked))),
            self._returning or self._draft(),
        )

    def _draft(self) -> UnsavedText | None:
        prompt, top = self._prompt, self._panes.app.screen
        # Behind a preview or a further question, these actions' text is still unsaved.
        waits = top is not self._panes and self._key in (EDIT, *ANYWHERE, *ON_AN_ENTRY)
        if not (prompt and prompt.holds_draft and (top is prompt or waits)):
            return None
        key = self._key if prompt.line is None else EDIT
        return UnsavedText(
            key, prompt.subject, prompt.text, prompt.original, prompt.line, prompt.values
        )

    def _harmless(
        self, state: State, draft_epoch: bytes, query_epoch: bytes, epoch: bytes
    ) -> dict[str, Any]:
        """The state without what the guard would refuse, or a purge may have erased."""
        from memtend.core.guard import Guard

        if epoch != self._swept_epoch:
            self._panes.broker.refresh()
            self._swept_epoch = epoch
        view, draft = self._panes.broker.view, state.draft
        violations = Guard(view).violations
        if draft:
            # As in any edit, what the file already says is no offence.
            standing = Counter(violations(draft.base if draft.key == EDIT else ""))
            beside = "\n".join([draft.title, *(draft.values or {}).values()])
            refused = Counter(violations(draft.text)) - standing or any(violations(beside))
            draft = None if refused or draft_epoch != epoch else draft
        if not (state.path and view.card(state.path)):
            state = state._replace(path=None, fact=None, marked_facts=[])
        return state._replace(
            place=state.place if state.place.cards(view) or not state.place.name else ALL,
            query="" if query_epoch != epoch or any(violations(state.query)) else state.query,
            marks=[path for path in state.marks if view.card(path)],
            draft=draft,
        )._asdict()
