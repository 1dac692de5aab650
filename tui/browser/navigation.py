"""The keys that move between panes and entries, zoom, mark and sort. None writes in the store."""

from memtend.tui.browser.three_panes import ThreePanes
from memtend.tui.panes.index_columns import ORDERS


class NavigablePanes(ThreePanes):
    def do_right(self) -> None:
        self.activate(self.index if self.pane is self.tree_pane else self.entry)

    def do_left(self) -> None:
        self.activate(self.index if self.pane is self.entry else self.tree_pane)

    def do_next_pane(self) -> None:
        if self.pane is self.entry:
            self.activate(self.tree_pane)
        else:
            self.do_right()

    def do_zoom(self) -> None:
        if self.is_narrow:
            self.app.toast("This terminal shows one pane at a time. Press h or l for the others.")
        else:
            self.is_zoomed = not self.is_zoomed
            self.activate(self.pane)

    async def do_open_row(self) -> None:
        if self.pane is self.tree_pane:
            if not self.tree_pane.toggle():
                self.do_right()
            self.fit_panes()
        elif self.pane is self.index:
            if self.path:
                self._note_use(self.path)
            self.do_right()

    def do_back(self) -> None:
        if self.trail:
            place, path, line = self.trail.pop()
            self.visit(path, line, None if self.search.query else place)
        else:
            self.do_left()

    def do_mark(self) -> None:
        if self.pane is self.tree_pane:
            self.tree_pane.toggle()
            self.fit_panes()
        else:
            pane = self.index if self.pane is self.index else self.entry
            pane.toggle_mark()
            pane.last_marked = pane.cursor
            pane.move("down")
            self.moved()
        self.show_status()

    def do_mark_range(self) -> None:
        if self.pane is not self.tree_pane:
            self.pane.mark_range()
            self.show_status()

    def do_sort(self) -> None:
        orders = list(ORDERS)
        self.index.order = orders[(orders.index(self.index.shown_order) + 1) % len(orders)]
        self.list_entries()

    def do_escape(self) -> None:
        self.app.clear_notifications()
        if self.entry.selected_text:
            self.entry.clear_selection()
        elif not self.field and (self.index.marked or self.entry.marked):
            self.clear_marks()
        elif self.is_zoomed and not self.is_narrow and not self.field:
            self.do_zoom()
        elif self.pane is self.entry:
            self.activate(self.index)
        elif self.field or self.search.query:
            path = self.path
            self.search.close()
            self.list_entries()
            if path and self.index.select(path):
                self.show_entry()
            self.show_status()
        elif self.as_of:
            self.show_as_of(None)
        elif self.is_narrow:
            self.do_left()
