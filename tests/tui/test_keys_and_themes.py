from importlib import import_module

from memtend.tui import keys
from memtend.tui.browser.screen import Browser
from support import PROJECT, write

NOTE = {"kiln.md": "# Kiln\n"}


def test_every_key_leads_to_a_function():
    for key in (*keys.BROWSING, *keys.SEARCHING, *keys.FINDING):
        module, _, name = key.flow.rpartition(".")
        owner = import_module(f"memtend.tui.{module}") if module else Browser
        assert callable(getattr(owner, name or f"do_{key.id}"))


def test_no_key_has_two_meanings():
    names = [name for key in (*keys.MOVING, *keys.BROWSING) for name in key.keys.split()]
    assert len(names) == len(set(names))


def test_the_key_page_is_current():
    assert keys.as_markdown() in (PROJECT / "docs" / "keys.md").read_text(encoding="utf-8")


def test_the_users_own_theme_is_offered_and_remembered(browse, home):
    write(home / "config" / "themes", {"moss.toml": '[colors]\naccent = "#88aa55"\n'})
    user = browse(NOTE).press("T", "=moss", "enter")
    assert user.app.current_theme.primary == "#88aa55"
    assert type(user.app)(user.app.broker).theme_name == "moss"


def test_a_bad_theme_is_named_and_skipped(browse, home):
    files = {"themes/mud.toml": '[colors]\ntext = "mud"\n', "settings.json": '{"theme": "mud"}'}
    write(home / "config", files)
    user = browse(NOTE)
    assert "mud.toml was skipped: `text` must be a colour" in user.toast
    assert (user.app.theme_name, set(user.app.themes)) == (
        "dark",
        {"dark", "light", "high-contrast"},
    )
