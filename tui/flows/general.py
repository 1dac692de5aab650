"""The palette, themes, and revealing secrets."""

from memtend.core.storage.user_settings import save_user_setting
from memtend.tui.flows.context import FlowContext
from memtend.tui.key_conditions import CHOOSE_A_FACT
from memtend.tui.keys import BROWSING, Key
from memtend.tui.masking import Secrets
from memtend.tui.screens.lists import Option, Picker


async def choose_key(context: FlowContext) -> Key | None:
    """Show the palette."""
    options = []
    for key in BROWSING:
        if key.in_palette and key.is_offered(context.broker, context.selection):
            pressed = "".join(key.display_names[:1])
            why_not = key.why_not(context.broker, context.selection)
            about = key.help if why_not in (None, CHOOSE_A_FACT) else why_not
            options.append(Option(key, key.label, f"{pressed:<7} {about}"))
    return await context.app.ask(Picker("Do what?", options))


async def theme(context: FlowContext) -> None:
    app = context.app
    options = [
        Option(name, name, "in use" if name == app.theme_name else "") for name in app.themes
    ]
    name = await app.ask(Picker("Theme", options))
    if name is None:
        return
    app.use_theme(name)
    context.panes.repaint()
    save_user_setting(app.dirs, "theme", name)


async def reveal(context: FlowContext) -> None:
    Secrets.revealed = not Secrets.revealed
    context.panes.repaint()
    context.app.toast("Secrets are shown." if Secrets.revealed else "Secrets are hidden.")
