"""The keys that move between panes and entries, mark and sort. None writes in the store."""

from memtend.tui.browser.three_panes import ThreePanes
from memtend.tui.panes.index import ORDERS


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

    async def do_open_row(self) -> None:
        if self.pane is self.tree_pane:
            if not self.tree_pane.toggle():
                self.do_right()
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
        self.index.order = orders[(orders.index(self.index.order) + 1) % len(orders)]
        self.list_entries()

    def do_escape(self) -> None:
        self.app.clear_notifications()
        if self.entry.selected_text:
            self.entry.clear_selection()
        elif not self.field and (self.index.marked or self.entry.marked):
            self.clear_marks()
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
