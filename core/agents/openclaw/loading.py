"""What OpenClaw 2026.9 loads from its workspace into a new main session."""

import os
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from memtend.core.agents.agent import Rules
from memtend.core.agents.openclaw import find_root, limits
from memtend.core.agents.openclaw.files import CURATED, NOTES
from memtend.core.agents.openclaw.trimming import first_units
from memtend.core.layouts.shared.agent_settings import as_count, as_strings, setting
from memtend.core.loading import folders
from memtend.core.loading.listing import FileToList, Listing
from memtend.core.loading.loaded import RuleScope
from memtend.core.storage.home_paths import expand_home
from memtend.core.text.budget import cut_between, utf16_length
from memtend.core.text.document import Document

_MEMORY = ("USER.md", CURATED)
_MOST_NOTE_DAYS = 14
_NAMED_NOTES_A_DAY = 4
_NOTE_WRAPPING = 74  # Characters, besides its path, around each note. They count to the total.
_NOTE_NOTICE = "\n...[truncated]..."


def list_files(listing: Listing, folder: Path, home: Path) -> None:
    workspace = workspace_of(folder, home)
    file = limits.settings_file(workspace, home)
    settings = limits.agent_settings(listing.read_settings(file, "user"), workspace, home)
    listing.require_counts(file, settings, "bootstrapMaxChars", "bootstrapTotalMaxChars")

    def source_of(name: str) -> FileToList:
        return FileToList(workspace / name, "memory" if name in _MEMORY else "project", workspace)

    for name, doc, room in limits.share_out(
        workspace, settings, lambda name: _read(listing, source_of(name))
    ):
        if doc is None:
            continue
        source, trimmed = source_of(name), limits.trim_file(name, doc, room)
        if not room.characters:
            source = source.faulty("The files before it have used up bootstrapTotalMaxChars.")
        elif trimmed.cut and room.is_shared:
            left = f"{room.characters:,} characters of bootstrapTotalMaxChars"
            source = source.because(f"The files before it leave only {left}.")
        elif trimmed.cut:
            source = source.because(f"It is over its limit of {room.characters:,} characters.")
        listing.add(source, doc, *trimmed)
    if setting(settings, "startupContext", "enabled") is not False:
        _list_notes(listing, workspace, settings.get("startupContext"))


def rule_candidates(scope: RuleScope, folder: Path, home: Path) -> list[Path]:
    """A workspace has one file of rules, whatever their scope."""
    return [workspace_of(folder, home) / "AGENTS.md"]


def is_used_in(folder: Path, home: Path) -> bool:
    return folder.is_relative_to(os.path.realpath(workspace_of(folder, home)))


def workspace_of(folder: Path, home: Path) -> Path:
    """Return the workspace that `folder` is, or else the one that the agent is set to use."""
    if os.path.isfile(folder / "SOUL.md") and folders.existing(folder, ("AGENTS.md", "USER.md")):
        return folder
    with suppress(OSError):  # A folder that cannot be listed is no workspace.
        if root := find_root(folder):
            return root
    default = limits.state_folder(home) / "workspace"
    config = Listing("openclaw", False).read_settings(limits.settings_file(default, home), "user")
    given = as_strings(setting(config, "agents", "defaults", "workspace"))
    given += as_strings(os.environ.get("OPENCLAW_WORKSPACE_DIR"))
    return expand_home(given[0], home) if given else default


def _read(listing: Listing, source: FileToList) -> Document | None:
    if not os.path.lexists(source.path):
        return None
    if source.is_outside:
        listing.add_unread(source.never("It links outside the workspace, which OpenClaw refuses."))
        return None
    return listing.read(source, limits.LARGEST_FILE_BYTES)


def _list_notes(listing: Listing, workspace: Path, settings: Any) -> None:
    days = as_count(setting(settings, "dailyMemoryDays"), limits.NOTE_DAYS)
    each = as_count(setting(settings, "maxFileChars"), limits.NOTE_CHARACTERS)
    left = as_count(setting(settings, "maxTotalChars"), limits.NOTES_TOTAL_CHARACTERS)
    for path in _recent_notes(workspace / NOTES, min(days, _MOST_NOTE_DAYS)):
        source = FileToList(path, "memory", workspace, reason="A recent note, for a new session.")
        doc = _read(listing, source)
        if doc is None or not doc.text.strip():
            continue
        whole = limits.text_of(doc).rstrip()
        text = kept = whole.lstrip()
        left -= _NOTE_WRAPPING + len(f"{NOTES}/{path.name}")
        if utf16_length(text) > min(each, left):
            kept = first_units(text, max(0, min(each, left - len(_NOTE_NOTICE))))
        cut = cut_between(whole, len(whole) - len(text) + len(kept), len(whole))
        text = kept + _NOTE_NOTICE if cut else kept
        left -= utf16_length(text)
        if not kept:
            source = source.never("The notes before it have used up their total.")
        listing.add(source, doc, text, cut)


def _recent_notes(notes: Path, days: int) -> list[Path]:
    """List the notes of today and the days before: each day's own, then its newest named ones."""
    entries, paths = folders.entries_of(notes), []
    for back in range(days):
        day = date.today() - timedelta(back)
        named = [e for e in entries if e.name.startswith(f"{day}-") and e.name.endswith(".md")]
        named.sort(key=_changed_at)
        paths += [notes / f"{day}.md", *map(Path, named[::-1][:_NAMED_NOTES_A_DAY])]
    return paths


def _changed_at(entry: os.DirEntry[str]) -> float:
    try:
        return entry.stat().st_mtime
    except OSError:
        return 0


RULES = Rules(list_files, rule_candidates, is_used_in, workspace_of)
