"""Help, the palette, themes, and following a link."""

from memtend.core.errors import MemtendError, NotFound, cause
from memtend.tui.diffs import BLANK, Line
from memtend.tui.drawing import Secrets, shown
from memtend.tui.keys import BROWSING, GROUPS, MOVING, Key
from memtend.tui.rows import Rows
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.lists import Option, Picker
from memtend.tui.themes import choose_theme


async def help(browser: Browser) -> None:
    lines: list[Line] = []
    for title, keys in {**GROUPS, "Move": MOVING}.items():
        lines += [*[BLANK] * bool(lines), ("", shown(title, "heading"))]
        for key in keys:
            pressed = " ".join(key.shown) or "via ctrl+p"
            lines.append((shown(f"{pressed:<17}", "key"), shown(key.help)))
    close = Key("cancel", "escape q question_mark enter", "close")
    await browser.shell.ask(Notice("Keys", lines, [close]))


async def palette(browser: Browser) -> None:
    keys = {
        key.id: key for key in BROWSING if "." in key.id or key.id in ("search", "sort", "quit")
    }
    options = [
        Option(id, key.label, f"{''.join(key.shown[:1]):<7} {key.why_not(browser) or key.help}")
        for id, key in keys.items()
        if id != "general.palette"
    ]
    if id := await browser.shell.ask(Picker("Do what?", options)):
        browser.perform(keys[id])


async def theme(browser: Browser) -> None:
    shell = browser.shell
    options = [Option(name, name, "in use" * (name == shell.worn)) for name in shell.themes]
    if name := await shell.ask(Picker("Theme", options)):
        shell.wear(name)
        for rows in browser.query(Rows):
            rows.changed()
        browser.show_status()
        try:
            choose_theme(browser.broker.home, name)
        except OSError as error:
            raise MemtendError(f"The choice could not be saved: {cause(error)}.") from None


async def reveal(browser: Browser) -> None:
    Secrets.revealed = not Secrets.revealed
    for rows in browser.query(Rows):
        rows.changed()
    browser.shell.toast("Secrets are shown." if Secrets.revealed else "Secrets are hidden.")


async def choose_link(browser: Browser) -> str | None:
    """The file that the link under the cursor leads to, asking if there are several."""
    links = browser.entry.destinations
    options = [Option(path, target, path) for target, path in links if path]
    if links and not options:
        raise NotFound(f"“{links[0][0]}” leads to nothing in this store.")
    if len(options) > 1:
        return await browser.shell.ask(Picker("Follow which link?", options))
    return options[0].value if options else None
