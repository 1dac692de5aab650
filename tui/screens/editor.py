"""The built-in editor of a whole file, with find and the completion of links."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.widgets import Input, TextArea
from textual.widgets.text_area import Selection

from memtend.tui.keys import Key
from memtend.tui.rows import Rows
from memtend.tui.screens.lists import ItemList, Option, narrowed, option_lines
from memtend.tui.screens.markdown_area import MarkdownArea
from memtend.tui.screens.prompt import Prompt

_FIND = Key("find", "ctrl+f", "find")
_FINDING = (
    Key("next", "enter down ctrl+f", "next"),
    Key("previous", "up", "previous"),
    Key("close_find", "escape", "back to the text"),
)
_COMPLETING = (Key("complete", "tab enter", "link to it"), Key("close_links", "escape", "no link"))
_OPEN_LINK = re.compile(r"(?P<opener>\[\[|\]\()(?P<typed>[^\[\]()]*)$")
_TITLE_COLUMNS = 60


class Links(NamedTuple):
    """What can be linked to, and how. The functions take the path of an entry."""

    entries: Sequence[Option[str]]
    whole: Callable[[str], str]  # A link in the store's own form.
    target: Callable[[str], str]  # What stands in the brackets of `[label](...)`.


class Editor(Prompt):
    area_class = MarkdownArea
    _area: MarkdownArea

    def __init__(
        self, path: str, text: str, links: Links, *, original: str, line: int, error: str = ""
    ) -> None:
        super().__init__(
            path, text, error=error, original=original, multiline=True, line=line, classes="-large"
        )
        self._links = links
        self._offers: ItemList[Option[str]] = ItemList(
            "links", [], partial(option_lines, _TITLE_COLUMNS)
        )
        self._query = Input(placeholder="Find", id="find")
        self._query.cursor_blink = False
        self._offers.display = self._query.display = False
        self._area.highlight(self.app.themes[self.app.theme_name])

    def body(self) -> ComposeResult:
        yield from super().body()
        yield self._offers
        yield self._query

    @property
    def keys(self) -> Sequence[Key]:
        if self._dropping:
            return super().keys
        if self._query.display:
            return self._save, *_FINDING
        if self._offers.display:
            return *_COMPLETING, self._save._replace(label="")
        return self._save, _FIND, *super().keys[1:]

    @property
    def field(self) -> TextArea | Input | None:
        return self._query if self._query.display and not self._dropping else super().field

    @property
    def rows(self) -> Rows | None:
        return self._offers if self._offers.display else None

    def on_descendant_focus(self) -> None:
        if self._query.display and self.focused is self._area:  # After a click in the text.
            self.do_close_find()

    # Find

    def do_find(self) -> None:
        self._query.display = True
        self.set_focus(self._query)
        self._query.select_all()
        self.bar.show(self.keys)

    def do_close_find(self) -> None:
        self._query.display = False
        self.set_focus(self._area)
        self.bar.show(self.keys)

    def on_input_changed(self) -> None:
        if self._query.display:
            self._select_match(0)

    def do_next(self) -> None:
        self._select_match(1)

    def do_previous(self) -> None:
        self._select_match(-1)

    def _select_match(self, step: int) -> None:
        """Select the first match from the cursor on, or the one after or before. It wraps round."""
        matches = self._matches()
        if not matches:
            self.bar.show(self.keys, "Not found" if self._query.value else "", "warning")
            return
        here = min(self._area.selection)
        index = sum(match.start < here for match in matches)
        if step < 0 or self._area.selection in matches:
            index += step
        index %= len(matches)
        self._area.selection = matches[index]
        self._area.scroll_cursor_visible(center=True)
        self.bar.show(self.keys, f"{index + 1} of {len(matches)}")

    def _matches(self) -> list[Selection]:
        if not self._query.value:
            return []
        wanted = re.compile(re.escape(self._query.value), re.IGNORECASE)
        return [
            Selection((row, found.start()), (row, found.end()))
            for row, line in enumerate(self._area.document.lines)
            for found in wanted.finditer(line)
        ]

    # Links

    def on_text_area_changed(self) -> None:
        link = self._open_link()
        self._offer(narrowed(self._links.entries, link["typed"]) if link else [])

    def on_text_area_selection_changed(self) -> None:
        if self._offers.display:
            self.on_text_area_changed()

    def do_close_links(self) -> None:
        self._offer([])

    def do_complete(self) -> None:
        link, entry = self._open_link(), self._offers.item
        if link is None or entry is None:
            return
        if link["opener"] == "[[":
            text, closer = self._links.whole(entry.value), "]]"
        else:
            text, closer = f"]({self._links.target(entry.value)})", ")"
        row, end = self._area.cursor_location
        # In a link that is closed already, the rest of its old target goes too.
        rest = re.match(rf"[^\s\[\]()|#]*{re.escape(closer)}", self._area.document[row][end:])
        end += rest.end() if rest else 0
        self._area.replace(text, (row, link.start()), (row, end), maintain_selection_offset=False)
        self._offer([])

    def _open_link(self) -> re.Match[str] | None:
        """The link that has been begun just before the cursor."""
        row, column = self._area.cursor_location
        return _OPEN_LINK.search(self._area.document[row][:column])

    def _offer(self, entries: list[Option[str]]) -> None:
        if not entries and not self._offers.display:
            return
        self._offers.items, self._offers.display = entries, bool(entries)
        self._offers.changed(0, from_top=True)
        self.bar.show(self.keys)
        self.call_after_refresh(self._area.scroll_cursor_visible)
