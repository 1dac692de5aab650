"""The keys that move between panes and entries, mark, sort and search. None writes in the store."""

from memtend.core.errors import NotFound
from memtend.tui.panes.index import ORDERS
from memtend.tui.screens.browser import Browser


def right(browser: Browser) -> None:
    browser.activate(browser.index if browser.pane is browser.places else browser.entry)


def left(browser: Browser) -> None:
    browser.activate(browser.index if browser.pane is browser.entry else browser.places)


def next_pane(browser: Browser) -> None:
    if browser.pane is browser.entry:
        browser.activate(browser.places)
    else:
        right(browser)


async def open_row(browser: Browser) -> None:
    if browser.pane is browser.places:
        if not browser.places.toggle():
            right(browser)
    elif browser.pane is browser.index:
        if browser.path:
            browser.used(browser.path)
        right(browser)
    elif path := await _linked(browser):
        browser.follow(path)


async def _linked(browser: Browser) -> str | None:
    """The file that the link under the cursor leads to, asking if there are several."""
    from memtend.tui.screens.lists import Option, Picker  # Only now, to keep the first key quick.

    links = browser.entry.destinations
    options = [Option(path, target, path) for target, path in links if path]
    if links and not options:
        raise NotFound(f"“{links[0][0]}” leads to nothing in this store.")
    if len(options) > 1:
        return await browser.shell.ask(Picker("Follow which link?", options))
    return options[0].value if options else None


def back(browser: Browser) -> None:
    if browser.trail:
        place, path, line = browser.trail.pop()
        browser.visit(path, line, None if browser.searching.query else place)
    else:
        left(browser)


def mark(browser: Browser) -> None:
    if browser.pane is browser.places:
        browser.places.toggle()
    else:
        pane = browser.index if browser.pane is browser.index else browser.entry
        pane.toggle_mark()
        pane.move("down")
        browser.moved()
    browser.show_status()


def sort(browser: Browser) -> None:
    orders = [*ORDERS, *ORDERS]
    browser.index.order = orders[orders.index(browser.index.order) + 1]
    browser.list_entries()


def escape(browser: Browser) -> None:
    browser.app.clear_notifications()
    if not browser.field and (browser.index.marked or browser.entry.marked):
        browser.clear_marks()
    elif browser.pane is browser.entry:
        browser.activate(browser.index)
    elif browser.field or browser.searching.query:
        path = browser.path
        browser.searching.close()
        browser.list_entries()
        if path and browser.index.select(path):
            browser.show_entry()
        browser.show_status()
    elif browser.as_of:
        browser.as_of = None
        browser.reload()


async def search(browser: Browser) -> None:
    await browser.searching.open()


async def search_done(browser: Browser) -> None:
    await browser.searching.done()
