"""Themes, which are data files that give each role a colour, and the user's choice among them."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple, TypeVar

from rich.console import Console
from rich.theme import Theme as RichTheme
from textual.app import App
from textual.color import Color
from textual.theme import Theme as TextualTheme

from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.user_settings import read_user_settings
from memtend.core.text.encoding import decode

BUILT_IN = Path(__file__).parent.parent / "themes"
DEFAULT = "dark"

R = TypeVar("R")


class Theme(NamedTuple):
    name: str
    dark: bool
    colors: dict[str, str]

    def for_textual(self) -> TextualTheme:
        c = self.colors
        variables = {f"role-{role}": color for role, color in c.items()}
        variables |= {"input-selection-background": c["border"], "scrollbar": c["border"]}
        return TextualTheme(
            f"memtend-{self.name}",
            primary=c["accent"],
            warning=c["warning"],
            error=c["error"],
            success=c["success"],
            foreground=c["text"],
            background=c["background"],
            surface=c["surface"],
            dark=self.dark,
            variables=variables,
        )

    def console(self) -> Console:
        """A console that knows the roles as style names, for the lines that we draw ourselves."""
        c = self.colors
        styles = {
            **c,
            "title": f"bold {c['text']}",
            "heading": f"bold {c['heading']}",
            "link": f"underline {c['link']}",
            "key": f"bold {c['accent']}",
            "selection": f"on {c['selection']}",
            "match": f"bold underline {c['background' if self.dark else 'text']} on {c['match']}",
            "added": f"{c['text']} on {self._tint('success')}",
            "removed": f"{c['text']} on {self._tint('error')}",
        }
        return Console(theme=RichTheme(styles), color_system="truecolor", width=80)

    def _tint(self, role: str) -> str:
        return (
            Color.parse(self.colors["background"]).blend(Color.parse(self.colors[role]), 0.18).hex
        )


class ThemedApp(App[R], inherit_bindings=False):
    """An app in the user's theme. `role_console` knows the theme's roles as style names."""

    def __init__(self, dirs: AppDirs) -> None:
        super().__init__()
        self.dirs = dirs
        self.themes, self.theme_problems = load_themes(dirs)
        self.use_theme(chosen_theme(dirs))

    def use_theme(self, name: str) -> None:
        theme = self.themes.get(name, self.themes[DEFAULT])
        self.register_theme(theme.for_textual())
        self.theme_name, self.role_console, self.theme = (
            theme.name,
            theme.console(),
            f"memtend-{theme.name}",
        )

    def refresh_css(self, animate: bool = True) -> None:
        """Before there is a screen, parsing the styles would be work done twice."""
        if self.screen_stack:
            super().refresh_css(animate)
        else:
            self.stylesheet.set_variables(self.get_css_variables())


def load_themes(dirs: AppDirs) -> tuple[dict[str, Theme], list[str]]:
    """The themes by name, and what is wrong with those that were skipped."""
    themes: dict[str, Theme] = {}
    problems = []
    for file in [*sorted(BUILT_IN.glob("*.toml")), *sorted(dirs.config.glob("themes/*.toml"))]:
        try:
            themes[file.stem] = _theme(file, themes)
        except (OSError, ValueError) as error:
            problems.append(f"The theme {file} was skipped: {error}")
    return themes, problems


def chosen_theme(dirs: AppDirs) -> str:
    return str(read_user_settings(dirs).get("theme", DEFAULT))


def _theme(file: Path, known: dict[str, Theme]) -> Theme:
    data = tomllib.loads(decode(file.read_bytes()))
    dark, colors = bool(data.get("dark", True)), data.get("colors", {})
    if not isinstance(colors, dict):
        raise ValueError("`colors` must be a table.")
    base = colors if file.parent == BUILT_IN else known["dark" if dark else "light"].colors
    for role, color in colors.items():
        if role not in base:
            raise ValueError(f"`{role}` is not a role. The roles are {', '.join(base)}.")
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", str(color)):
            raise ValueError(f'`{role}` must be a colour such as "#1c212c".')
    return Theme(file.stem, dark, {**base, **colors})
