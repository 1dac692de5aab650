"""What Codex 0.177 loads: a chain of AGENTS.md files, and the summary of its memory."""

import os
from pathlib import Path
from typing import Any

from memtend.core.agents.agent import Rules
from memtend.core.agents.codex import own_folder
from memtend.core.agents.codex.limits import SUMMARY_BYTES, trim_summary
from memtend.core.layouts.shared.agent_settings import as_count, as_strings, setting
from memtend.core.layouts.shared.checkout import main_checkout, repository_root
from memtend.core.loading import folders
from memtend.core.loading.listing import EMPTY, FileToList, Listing
from memtend.core.loading.loaded import RuleScope
from memtend.core.text.budget import cut_between, utf8_length

PROJECT_BYTES = 32_768
_PROJECT_SETTINGS = ("project_doc_max_bytes", "project_doc_fallback_filenames")
_NAMES = ("AGENTS.override.md", "AGENTS.md")


def list_files(listing: Listing, folder: Path, home: Path) -> None:
    config = _read_config(listing, folder, home)
    _list_user_file(listing, own_folder(home))
    _list_project_files(listing, folder, home, config)
    _list_summary(listing, own_folder(home), config)


def rule_candidates(scope: RuleScope, folder: Path, home: Path) -> list[Path]:
    if scope == "user":
        return [own_folder(home) / name for name in reversed(_NAMES)]
    config = _read_config(Listing("codex", False), folder, home)
    levels = _levels(folder, config)
    return [(_files_in(level, config) or [level / "AGENTS.md"])[0] for level in levels]


def _read_config(listing: Listing, folder: Path, home: Path) -> dict[str, Any]:
    """Read the user's settings, and over them those of a project that the user trusts."""
    file = own_folder(home) / "config.toml"
    config = listing.read_settings(file, "user")
    listing.require_counts(file, config, "project_doc_max_bytes")
    for level in _levels(folder, config):
        file = level / ".codex/config.toml"
        if _trust_in(level, config) == "trusted" and file.parent != own_folder(home):
            given = listing.read_settings(file, "project")
            listing.require_counts(file, given, "project_doc_max_bytes")
            config = config | {name: given[name] for name in _PROJECT_SETTINGS if name in given}
    return config


def _trust_in(folder: Path, config: dict[str, Any]) -> str:
    """What is said of this very folder, or else of its project. Other parents do not count."""
    places = (folder, _levels(folder, config)[0], repository_root(folder), main_checkout(folder))
    said = (setting(config, "projects", str(place), "trust_level") for place in places)
    return str(next(filter(None, said), ""))


def _levels(folder: Path, config: dict[str, Any]) -> list[Path]:
    markers = as_strings(config.get("project_root_markers", [".git"]))
    return folders.folders_down(repository_root(folder, markers), folder)


def _files_in(level: Path, config: dict[str, Any]) -> list[Path]:
    names = (*_NAMES, *as_strings(config.get("project_doc_fallback_filenames")))
    return [path for path in folders.existing(level, names) if os.path.isfile(path)]


def _list_user_file(listing: Listing, own: Path) -> None:
    chosen = None
    for path in folders.existing(own, _NAMES):
        source = FileToList(path, "user")
        if chosen:
            listing.skip(source, f"Shadowed by {chosen.name}.")
        elif doc := listing.read(source):
            text = doc.data.decode(errors="replace").strip()
            chosen = path if text else None
            listing.add(source if text else source.never(EMPTY), doc, text)


def _list_project_files(listing: Listing, folder: Path, home: Path, config: dict[str, Any]) -> None:
    total = left = as_count(config.get("project_doc_max_bytes"), PROJECT_BYTES, least=0)
    limit = f"project_doc_max_bytes, which is {total:,}"
    for level in _levels(folder, config):
        boundary = folders.boundary_of(level, home)
        sources = [FileToList(path, "project", boundary) for path in _files_in(level, config)]
        if sources and _trust_in(folder, config) == "untrusted":
            listing.skip(sources[0], "The project is marked as untrusted in config.toml.")
        elif sources and (doc := listing.read(source := sources[0])):
            whole = doc.data.decode(errors="replace")
            text = doc.data[:left].decode(errors="replace")
            kept = len(text) if len(doc.data) <= left else len(text.rstrip("\ufffd"))
            cut = cut_between(whole, kept, len(whole))
            if not whole.strip():
                source = source.never(EMPTY)
            elif not text.strip():
                source = source.faulty(f"There is no room left in {limit}.")
            else:
                source = source.because(f"It crosses {limit}.") if cut else source
                left -= min(left, utf8_length(text), len(doc.data))
            listing.add(source, doc, text, cut)
        for other in sources[1:]:
            listing.skip(other, f"Shadowed by {sources[0].path.name}.")


def _list_summary(listing: Listing, own: Path, config: dict[str, Any]) -> None:
    store = "memories_v2" if setting(config, "memories", "version") == "v2" else "memories"
    for path in folders.existing(own / store, ["memory_summary.md"]):
        source = FileToList(path, "memory")
        if setting(config, "features", "memories") is not True:
            listing.skip(source, "Memory is off: features.memories is not true in config.toml.")
        elif setting(config, "memories", "use_memories") is False:
            listing.skip(source, "The setting memories.use_memories is false.")
        elif doc := listing.read(source):
            trimmed = trim_summary(doc)
            if trimmed.cut:
                source = source.because(f"It is over its limit of {SUMMARY_BYTES:,} bytes.")
            listing.add(source, doc, *trimmed)


RULES = Rules(list_files, rule_candidates)
