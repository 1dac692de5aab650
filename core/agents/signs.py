"""Telling from a folder whose store it is, without loading any layout.

Each function takes a store's folder or one inside it, and returns the store's root or None.
"""

import os
import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from memtend.core.errors import Unreadable
from memtend.core.layouts.shared.agent_folders import codex_folder, folder_from_environment
from memtend.core.layouts.shared.settings import READERS
from memtend.core.storage.folder import read
from memtend.core.storage.spelling import real_path
from memtend.core.text.blocks import SEPARATOR
from memtend.core.text.document import Document
from memtend.core.text.encoding import decode, split_lines
from memtend.core.text.names import is_markdown, is_within

GEMINI_TITLE = "# Gemini CLI memory"  # Ours. The agent's own index has no sign but its place.
_CLAWIC_LINES = r"^\W{0,2}keywords\W{0,3}:|^\|\s*category\s*\|\s*items\s*\|"
_HERMES_FILES = ("MEMORY.md", "USER.md")
_OPENCLAW_FILES = ("SOUL.md", "IDENTITY.md", "HEARTBEAT.md", "DREAMS.md")
_OPENCLAW_NOTE = r"\d{4}-\d\d.*\.md|archive|\.gitkeep"
_TIERED_FILES = ("decisions.md", "open-loops.md", "glossary.md")
_PROJECT_SIGNS = {"src", "CLAUDE.md", "AGENTS.md", ".claude", ".agents"}
_OUR_FOLDERS = ("inbox", "archive")


def crux_root(folder: Path) -> Path | None:
    for root in (folder, *folder.parents[:6]):
        inner = folder.relative_to(root).as_posix()
        if (root / ".crux/crux-memories.json").is_file():
            from memtend.core.agents.crux.folders import config_at

            config = config_at(root)
            owned = (config.memories, config.agents, ".crux")
            if root == folder or any(is_within(f"{inner}/", path) for path in owned):
                return root
        elif inner.partition("/")[0] in (".", "memories") and _has_crux_files(root / "memories"):
            return root
    return None


def _has_crux_files(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    from memtend.core.agents.crux.config import TYPES
    from memtend.core.agents.crux.folders import SUFFIXES

    folders = [*(folder / kind for kind in TYPES), *folder.glob("agents/*/*")]
    return any(file.name.endswith(SUFFIXES) for one in folders for file in one.glob("*.memory.*"))


def tiered_root(folder: Path) -> Path | None:
    above = (up for up in folder.parents[:3] if up.name == "memory")
    return next(filter(_is_tiered, (folder, folder / "memory", *above)), None)


def _is_tiered(folder: Path) -> bool:
    """It takes two signs, since any vault could have one."""
    is_named = folder.name == "memory"
    others = [name for name in _TIERED_FILES if (folder / name).is_file()]
    if (folder / "hot-cache.md").is_file():
        return is_named or bool(others)
    return is_named and len(others) > 1 and "open-loops.md" in others


def clawic_root(folder: Path) -> Path | None:
    if not _file_named(folder, "INDEX.md"):
        return None
    while not _file_named(folder, "config.yaml") and _file_named(folder.parent, "INDEX.md"):
        if folder == folder.parent:
            break
        folder = folder.parent
    config = _file_named(folder, "config.yaml")
    if config and _file_named(folder, "INDEX.md") == folder / "INDEX.md":
        return folder
    samples = [*islice(folder.glob("*.[mM][dD]"), 5), *islice(folder.glob("*/*.[mM][dD]"), 30)]
    signs = _CLAWIC_LINES + "".join(f"|^{key}:" for key in READERS)
    has_sign = any(_has_matching_line(file, signs) for file in [config, *samples] if file)
    return folder if has_sign else None


def codex_root(folder: Path) -> Path | None:
    for part in ("rollout_summaries", "extensions/ad_hoc/notes"):
        if folder.match(f"*/{part}"):
            folder = folder.parents[part.count("/")]
    if folder.name in ("memories", "memories_v2") and _is_codex_folder(folder.parent):
        return folder
    has_summary = _opening(folder / "memory_summary.md").split()[:1] == ["v1"]
    has_sources = (folder / "raw_memories.md").is_file() and (folder / "rollout_summaries").is_dir()
    return folder if has_summary or has_sources else None


def _is_codex_folder(folder: Path) -> bool:
    return folder.name == ".codex" or folder == real_path(codex_folder(Path.home()))


def graph_root(folder: Path) -> Path | None:
    return _root_by(_is_graph, folder)


def _is_graph(folder: Path) -> bool:
    index = _opening(folder / "MEMORY.md")
    if index.lower().startswith("# memory graph"):
        return True
    is_likely = "- [[" in index or folder.parts[-2:] == (".agents", "memory")
    return is_likely and _has_keys(folder, "node")


def openclaw_root(folder: Path) -> Path | None:
    if _is_workspace(folder):
        return folder
    notes = next((up for up in (folder, folder.parent) if up.name == "memory"), None)
    # A `memory/` with a MEMORY.md of its own is another agent's store.
    if notes and not (notes / "MEMORY.md").exists() and _is_workspace(notes.parent):
        return notes.parent
    return None


def _is_workspace(folder: Path) -> bool:
    is_curated = (folder / "MEMORY.md").is_file()
    if is_curated and any((folder / name).is_file() for name in _OPENCLAW_FILES):
        return True
    if not (folder / "memory").is_dir() or not (is_curated or (folder / "SOUL.md").is_file()):
        return False
    with os.scandir(folder / "memory") as listing:
        names = [entry.name for entry in islice(listing, 200)]
    return not names or any(re.fullmatch(_OPENCLAW_NOTE, name) for name in names)


def hermes_root(folder: Path) -> Path | None:
    if _is_in_hermes_folder(folder / "memories"):
        return folder / "memories"
    return folder if _is_in_hermes_folder(folder) or _has_only_hermes_files(folder) else None


def _is_in_hermes_folder(folder: Path) -> bool:
    """Whether it is the `memories` of Hermes's own folder, or of a profile in that."""
    if folder.name != "memories" or not folder.is_dir():
        return False
    own = folder.parents[2] if folder.parent.parent.name == "profiles" else folder.parent
    moved = folder_from_environment("HERMES_HOME", Path.home())
    is_own = own.name == ".hermes" or bool(moved and real_path(moved) in (own, folder.parent))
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
    texts = [_opening(folder / name) for name in present]
    has_separator = any(line.strip() == SEPARATOR for text in texts for line in split_lines(text))
    return has_separator or texts == ["", ""]


def gemini_root(folder: Path) -> Path | None:
    return _root_by(_is_gemini, folder)


def _is_gemini(folder: Path) -> bool:
    if folder.match(".gemini/tmp/*/memory"):
        return True
    index = _opening(folder / "MEMORY.md")
    return index.startswith(GEMINI_TITLE) or (bool(index) and (folder / ".inbox").is_dir())


def claude_root(folder: Path) -> Path | None:
    return _root_by(_is_claude, folder)


def _is_claude(folder: Path) -> bool:
    if _is_made_by_claude(folder):
        return True
    if not (folder / "MEMORY.md").is_file() or (folder / ".obsidian").exists():
        return False
    if folder.name == "memory" and folder.parent.name in (".claude", ".agents"):
        return True
    names = set(os.listdir(folder))
    visible = {name for name in names if name[0] != "."} - {"MEMORY.md", *_OUR_FOLDERS}
    others = [name for name in visible if not is_markdown(name) and (folder / name).is_file()]
    if names & _PROJECT_SIGNS or (others and folder.name != "memory"):
        return False
    if not visible or folder.name == "memory":
        return True
    listed = re.findall(r"\]\((?:\./)?([^()/]+\.md)\)", _opening(folder / "MEMORY.md"))
    return bool(visible & set(listed)) or _has_keys(folder, "name", "description")


def _is_made_by_claude(folder: Path) -> bool:
    """Claude Code makes these folders before it has anything to put in them."""
    above = folder.parent.parent
    if folder.name == "memory" and above.name == "projects":
        return above.parent.name == ".claude" or folder.parent.name.startswith("-")
    return folder.parent.name in ("agent-memory", "agent-memory-local") and above.name == ".claude"


def no_root(folder: Path) -> Path | None:
    """For a layout that fits any folder, and so is never guessed."""
    return None


def _root_by(is_root: Callable[[Path], bool], folder: Path) -> Path | None:
    if folder.name in _OUR_FOLDERS and is_root(folder.parent):
        return folder.parent
    return folder if is_root(folder) else None


def _opening(file: Path) -> str:
    """Read the start of a file: enough to tell its format."""
    try:
        if file.is_file():
            with file.open("rb") as stream:
                return decode(stream.read(8192)).lstrip()
    except OSError:
        pass
    return ""


def _has_keys(folder: Path, *keys: str) -> bool:
    """Whether one of the first few files here has frontmatter with these keys."""
    texts = map(_opening, islice(folder.glob("*.md"), 12))
    fronts = (text.split("---")[1] for text in texts if text.startswith("---"))
    return any(all(f"\n{key}:" in front for key in keys) for front in fronts)


def _file_named(folder: Path, name: str) -> Path | None:
    """The file of this name, in any of the usual cases."""
    spellings = (name, name.lower(), name.capitalize(), name.upper())
    return next((folder / one for one in spellings if (folder / one).is_file()), None)


def _has_matching_line(file: Path, signs: str) -> bool:
    try:
        doc = Document(file.name, read(file.parent, file.name) or b"")
    except Unreadable:
        return False
    body = doc.lines[doc.front.end :]  # Other tools have `keywords:` in frontmatter.
    return any(re.match(signs, line, re.IGNORECASE) for line in body)
