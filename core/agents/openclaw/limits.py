"""OpenClaw 2026.9's settings, and the room that they give each file that it loads at start."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from memtend.core.agents.openclaw.files import CURATED
from memtend.core.agents.openclaw.trimming import trim
from memtend.core.agents.openclaw.workspaces import agents_in
from memtend.core.errors import Unreadable
from memtend.core.layouts.shared.agent_settings import (
    as_count,
    as_strings,
    setting,
    settings_if_readable,
)
from memtend.core.storage.folder import read
from memtend.core.storage.home_paths import expand_home, folder_in
from memtend.core.storage.spelling import real_path
from memtend.core.text.budget import Budget, Gauge, Trimmed, cut_to_end, utf16_length
from memtend.core.text.document import Document
from memtend.core.text.encoding import well_formed
from memtend.core.view import View

STARTUP_FILES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", CURATED)
LARGEST_FILE_BYTES = 2 * 2**20
FILE_CHARACTERS, TOTAL_CHARACTERS, USER_CHARACTERS = 20_000, 60_000, 4_000
NOTE_DAYS, NOTE_CHARACTERS, NOTES_TOTAL_CHARACTERS = 2, 1_200, 2_800
_EXPECTED = STARTUP_FILES[:3]  # For each that is missing, a notice takes some of the total.
_LEAST_ROOM = 64  # With less than this left of the total, no more files are loaded.


class Allowance(NamedTuple):
    """How many characters a file gets. If `is_shared`, that is what earlier files have left."""

    characters: int
    is_shared: bool


def state_folder(home: Path) -> Path:
    if moved := os.environ.get("OPENCLAW_STATE_DIR"):
        return expand_home(moved, home)
    profile = os.environ.get("OPENCLAW_PROFILE", "").strip()
    return home / (".openclaw" if profile.lower() in ("", "default") else f".openclaw-{profile}")


def settings_file(workspace: Path, home: Path) -> Path:
    """Find the openclaw.json of a workspace. One beside it is that of its profile."""
    if moved := os.environ.get("OPENCLAW_CONFIG_PATH"):
        return expand_home(moved, home)
    beside = workspace.parent / "openclaw.json"
    return beside if os.path.isfile(beside) else state_folder(home) / "openclaw.json"


def agent_settings(config: dict[str, Any], workspace: Path, home: Path) -> dict[str, Any]:
    """Return `agents.defaults`, overridden by the agent whose workspace this is."""
    defaults = setting(config, "agents", "defaults")
    defaults = defaults if isinstance(defaults, dict) else {}
    for name, agent in agents_in(config).items():
        if given := as_strings(setting(agent, "workspace")):
            is_its = os.path.realpath(expand_home(given[0], home)) == os.path.realpath(workspace)
        else:
            is_its = workspace.name == ("workspace" if name == "main" else f"workspace-{name}")
            shared = folder_in(defaults.get("workspace"), home)
            is_its = is_its or bool(shared and real_path(shared / name) == real_path(workspace))
        if is_its and isinstance(agent, dict):
            return defaults | agent
    return defaults


def share_out(
    workspace: Path, settings: dict[str, Any], document: Callable[[str], Document | None]
) -> Iterator[tuple[str, Document | None, Allowance]]:
    """Yield the name, document and room of each startup file, in the order of loading."""
    each = as_count(settings.get("bootstrapMaxChars"), FILE_CHARACTERS)
    left = as_count(settings.get("bootstrapTotalMaxChars"), TOTAL_CHARACTERS)
    for name in STARTUP_FILES:
        own = min(each, USER_CHARACTERS) if name == "USER.md" else each
        room = Allowance(min(own, left) if left >= _LEAST_ROOM else 0, left < max(own, _LEAST_ROOM))
        doc = document(name)
        yield name, doc, room
        if doc:
            left -= utf16_length(trim_file(name, doc, room).text)
        elif name in _EXPECTED:
            left -= utf16_length(f"[MISSING] Expected at: {workspace / name}")


def trim_file(name: str, doc: Document, room: Allowance) -> Trimmed:
    if not room.characters:
        return Trimmed("", cut_to_end(doc, 0 if doc.text.strip() else None))
    return trim(name, text_of(doc), room.characters)


def text_of(doc: Document) -> str:
    """Return the text as OpenClaw counts it, in which a carriage return is a character too."""
    return well_formed(doc.data.decode(errors="replace") if b"\r\n" in doc.data else doc.text)


def budget_of(view: View, workspace: Path, path: str) -> Budget | None:
    """Work out a file's budget from the settings, and from the files that load before it."""
    if path not in STARTUP_FILES:
        return None
    home = Path.home()
    config = settings_if_readable(settings_file(workspace, home))  # `loads` names any fault.
    settings = agent_settings(config, workspace, home)
    rooms = share_out(workspace, settings, partial(_document, view, workspace))
    room = next(room for name, _, room in rooms if name == path)
    gauge = partial(_gauge, path, room)
    return Budget(characters=max(room.characters, 1), cuts=True, own_gauge=gauge)


def _document(view: View, workspace: Path, name: str) -> Document | None:
    """Read a file of the store as a draft has it, and any other from the disk."""
    try:
        if view.layout.holds(name):
            return view.optional_document(name)
        data = read(workspace, name, LARGEST_FILE_BYTES)
    except Unreadable:
        return None
    return None if data is None else Document(name, data)


def _gauge(name: str, room: Allowance, doc: Document) -> Gauge:
    cut = trim_file(name, doc, room).cut
    used, limit = utf16_length(text_of(doc).rstrip()), max(room.characters, 1)
    over_from = cut[0][0] - 1 if cut else None
    return Gauge(used, limit, "characters", over_from, True, cut, keeps_end=room.characters > 0)
