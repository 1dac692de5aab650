"""A purge's matches, grouped by form, where a person says what becomes of each."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from textual.app import ComposeResult

from memtend.core.language.name_matches import CERTAIN_FORMS, FORM_LABELS, Form
from memtend.core.purge.choices import honour_kept, measure_loss
from memtend.core.purge.mentions import Fate, Mention
from memtend.core.purge.survey import Survey
from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.diffs import Line, text_lines
from memtend.tui.drawing import join_text, mask_secrets, safe_text
from memtend.tui.keys import HELP, Key
from memtend.tui.rows import Page, Rows
from memtend.tui.screens.lists import ItemList
from memtend.tui.screens.session import OPEN, SessionScreen

_STYLES = {"delete": "error", "redact": "warning", "keep": "muted"}
_KINDS = {
    "file": "the whole file",
    "name": "the file's name",
    "section": "the whole section",
    "fact": "about them",
    "row": "their row",
}
_FATE_WIDTH = 8
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_GO_ON = Key("go_on", "enter", "go on", "See the diff; nothing is erased yet")
_LEAVE = Key("cancel", "escape", "leave", "Leave, and erase nothing")
_DECIDING = (
    Key("remove", "x", "remove", "Delete the line, or failing that redact the name"),
    Key("redact", "r", "redact", "Replace only the name"),
    Key("keep", "y", "keep", "Leave the line as it is"),
    Key("tick_group", "a", "group", "Tick or clear the whole group"),
    Key("toggle", "space", "", "Go through keep, redact and delete"),
    Key("next_group", "tab", "", "Go to the next group"),
)


class _Row(NamedTuple):
    """A group's heading, or the mention at a position of the survey's list."""

    form: Form
    position: int | None = None


class Matches(SessionScreen[list[Mention]]):
    """Answers with the mentions as they were left. `proposed` has their first fates."""

    def __init__(self, view: View, store: str, found: Survey, proposed: Sequence[Mention]) -> None:
        super().__init__(f"Purge {found.subject.name}", store, "error")
        self._view, self._found, self._proposed = view, found, proposed
        self._mentions = list(found.mentions)
        self._groups: dict[Form, list[int]] = {form: [] for form in FORM_LABELS}
        for position, mention in enumerate(self._mentions):
            self._groups[mention.form].append(position)
        rows = []
        for form, positions in self._groups.items():
            if positions:
                rows += [_Row(form), *(_Row(form, position) for position in positions)]
        name = found.subject.name
        empty = f"The store does not name {name}. Go on to erase our copies and block the name."
        self._list = ItemList("text", rows, self._draw, empty)
        self._list.cursor = min(1, len(rows))  # The first match, under its heading.
        self._about = Page(self._summarise(), "about")

    def body(self) -> ComposeResult:
        yield self._about
        yield self._list

    @property
    def keys(self) -> Sequence[Key]:
        deciding = (*_DECIDING, OPEN) if self._mentions else ()
        return *deciding, _GO_ON, HELP, _LEAVE

    @property
    def rows(self) -> Rows:
        return self._list

    def on_rows_moved(self, event: Rows.Moved) -> None:
        event.prevent_default()
        if event.opened:
            self.do_toggle()

    def do_remove(self) -> None:
        self._give("delete", "redact")

    def do_redact(self) -> None:
        self._give("redact")

    def do_keep(self) -> None:
        self._give("keep")

    async def do_open(self) -> None:
        mention = self._mentions[self._positions[0]]
        await self.open_entry(self._view, mention.path, mention.line)

    @property
    def unapplied(self) -> int:
        pairs = zip(self._mentions, self._proposed, strict=True)
        return sum(now.fate != first.fate for now, first in pairs)

    async def _leave_if_meant(self) -> None:
        if await self.may_drop(self.unapplied):
            self.answer(None)

    def do_cancel(self) -> None:
        self.app.flow(self._leave_if_meant())

    def do_toggle(self) -> None:
        """Give the line its next fate. On a heading, tick the group."""
        position = self._row.position
        if position is None:
            self.do_tick_group()
            return
        mention = self._mentions[position]
        fates = mention.fates
        self._set_fates({position: fates[(fates.index(mention.fate) + 1) % len(fates)]})

    def do_tick_group(self) -> None:
        """Take all of the group, or keep all of it if it is all taken."""
        positions = self._groups[self._row.form]
        kept = [position for position in positions if self._mentions[position].fate == "keep"]
        if not kept:
            self._set_fates(dict.fromkeys(positions, "keep"))
            return
        fates = {}
        for position in kept:
            proposed = self._proposed[position]
            fates[position] = proposed.fate if proposed.certain else proposed.fates[1]
        self._set_fates(fates)

    def do_next_group(self) -> None:
        headings = [at for at, row in enumerate(self._list.items) if row.position is None]
        later = (at for at in headings if at > self._list.cursor)
        self._list.go_to_top(next(later, 0))

    def do_go_on(self) -> None:
        self.answer(self._mentions)

    @property
    def _row(self) -> _Row:
        return self._list.items[self._list.cursor]

    @property
    def _positions(self) -> list[int]:
        """The mention under the cursor, or on a heading all of its group."""
        form, position = self._row
        return self._groups[form] if position is None else [position]

    def _give(self, *wanted: Fate) -> None:
        """Give each the first of these fates that it can have, and go to the next row."""
        fates = {}
        for position in self._positions:
            if possible := [fate for fate in wanted if fate in self._mentions[position].fates]:
                fates[position] = possible[0]
        self._set_fates(fates)
        rows = self._list.items
        later = (
            at for at in range(self._list.cursor + 1, len(rows)) if rows[at].position is not None
        )
        if fates and self._row.position is not None:
            self._list.go(next(later, self._list.cursor))

    def _set_fates(self, fates: dict[int, Fate]) -> None:
        for position, fate in fates.items():
            self._mentions[position] = self._mentions[position]._replace(fate=fate)
        self._mentions = honour_kept(self._mentions)
        self._about.show(self._summarise())
        self._list.changed()

    def _summarise(self) -> list[Line]:
        found = self._found._replace(mentions=self._mentions)
        certain = counted(found.total(), "certain match", "certain matches")
        counts = f"{certain}, {found.total(certain=False)} possible."
        return text_lines(f"{counts} {measure_loss(found)}", "")

    def _draw(self, row: _Row, width: int) -> list[Line]:
        if row.position is None:
            return [self._draw_heading(row.form)]
        mention = self._mentions[row.position]
        quoted = _BOLD.sub(r"\1", mask_secrets(mention.quoted))
        text = safe_text(quoted, "muted" if mention.fate == "keep" else "")
        text.highlight_regex(re.compile("«[^«»]*»"), "match")
        fate, place = describe_mention(mention)
        return [(join_text("  ", fate), place), (" " * (_FATE_WIDTH + 2), text)]

    def _draw_heading(self, form: Form) -> Line:
        fates = Counter(self._mentions[position].fate for position in self._groups[form])
        box = "[-]"
        if not fates["keep"]:
            box = "[x]"
        elif fates["keep"] == fates.total():
            box = "[ ]"
        sureness = "certain" if form in CERTAIN_FORMS else "possible"
        count = safe_text(f"  {fates.total()} {sureness}", "muted")
        return safe_text(f"{box} ", "accent"), join_text(
            safe_text(FORM_LABELS[form], "title"), count
        )


def describe_mention(mention: Mention) -> Line:
    """Give a mention's fate, and its place with what it is."""
    where = f"{mention.path}:{mention.line}" if mention.line else mention.path
    notes = ", ".join(filter(None, [_KINDS.get(mention.kind), mention.extent]))
    fate = safe_text(mention.fate.ljust(_FATE_WIDTH), _STYLES[mention.fate])
    return fate, join_text(safe_text(where, "heading"), safe_text(f"  {notes}", "muted"))
