"""Hermes Agent."""

import os
import sys
from pathlib import Path

from memtend.core.agents.agent import Agent, lazy
from memtend.core.layouts.signs import opening
from memtend.core.storage.home_paths import folder_from_environment
from memtend.core.storage.spelling import real_path
from memtend.core.text.blocks import SEPARATOR
from memtend.core.text.encoding import split_lines
from memtend.core.text.names import is_markdown

_HERMES_FILES = ("MEMORY.md", "USER.md")


def own_folder(home: Path) -> Path:
    if moved := folder_from_environment("HERMES_HOME", home):
        return moved
    if sys.platform == "win32":
        return (folder_from_environment("LOCALAPPDATA", home) or home / "AppData/Local") / "hermes"
    return home / ".hermes"


def find_root(folder: Path) -> Path | None:
    if _is_in_hermes_folder(folder / "memories"):
        return folder / "memories"
    return folder if _is_in_hermes_folder(folder) or _has_only_hermes_files(folder) else None


def _is_in_hermes_folder(folder: Path) -> bool:
    """Whether it is the `memories` of Hermes's own folder, or of a profile in that."""
    if folder.name != "memories" or not folder.is_dir():
        return False
    own = folder.parents[2] if folder.parent.parent.name == "profiles" else folder.parent
    is_own = own.name == ".hermes" or real_path(own_folder(Path.home())) in (own, folder.parent)
    return is_own or any((folder / f"{name}.lock").is_file() for name in _HERMES_FILES)


def _has_only_hermes_files(folder: Path) -> bool:
    """Whether nothing but its two files is here, and they have separators or are both empty."""
    present = [name for name in _HERMES_FILES if (folder / name).is_file()]
    if not present:
        return False
    for name in os.listdir(folder):
        is_other = name not in _HERMES_FILES and (is_markdown(name) or (folder / name).is_dir())
        if is_other and not name.startswith("."):
            return False
    texts = [opening(folder / name) for name in present]
    has_separator = any(line.strip() == SEPARATOR for text in texts for line in split_lines(text))
    return has_separator or texts == ["", ""]


AGENT = Agent(
    "hermes",
    "Hermes",
    layout=lazy("hermes.layout:Hermes"),
    find_root=find_root,
    rules=lazy("hermes.loading:RULES"),
    instruction_files=("HERMES.md", ".hermes.md"),
)
