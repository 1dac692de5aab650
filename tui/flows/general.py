"""Help, the palette, themes, and revealing secrets."""

from memtend.core.errors import MemtendError, cause
from memtend.tui.diffs import BLANK, Line
from memtend.tui.drawing import Secrets, safe_text
from memtend.tui.keys import BROWSING, GROUPS, MOVING, Key
from memtend.tui.rows import Rows
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.lists import Option, Picker
from memtend.tui.themes import choose_theme


async def help(browser: Browser) -> None:
    lines: list[Line] = []
    for title, keys in {**GROUPS, "Move": MOVING}.items():
        lines += [BLANK, ("", safe_text(title, "heading"))]
        for key in keys:
            pressed = " ".join(key.display_names) or "via ctrl+p"
            lines.append((safe_text(f"{pressed:<17}", "key"), safe_text(key.help)))
    close = Key("cancel", "escape q question_mark enter", "close")
    await browser.shell.ask(Notice("Keys", lines[1:], [close]))


async def palette(browser: Browser) -> None:
    options = [
        Option(
            key,
            key.label,
            f"{''.join(key.display_names[:1]):<7} {key.why_not(browser) or key.help}",
        )
        for key in BROWSING
        if key.in_palette
    ]
    if chosen := await browser.shell.ask(Picker("Do what?", options)):
        browser.perform(chosen)


async def theme(browser: Browser) -> None:
    shell = browser.shell
    options = [
        Option(name, name, "in use" if name == shell.theme_name else "") for name in shell.themes
    ]
    if name := await shell.ask(Picker("Theme", options)):
        shell.use_theme(name)
        for rows in browser.query(Rows):
            rows.changed()
        browser.show_status()
        try:
            choose_theme(browser.broker.dirs, name)
        except OSError as error:
            raise MemtendError(f"The choice could not be saved: {cause(error)}.") from None


async def reveal(browser: Browser) -> None:
    Secrets.revealed = not Secrets.revealed
    for rows in browser.query(Rows):
        rows.changed()
    browser.shell.toast("Secrets are shown." if Secrets.revealed else "Secrets are hidden.")
