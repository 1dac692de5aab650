"""What Hermes Agent 0.19 loads: its SOUL.md, one file of the project, and its two memory files."""

import os
from pathlib import Path
from typing import Any

from memtend.core.agents.agent import Rules
from memtend.core.agents.hermes import own_folder
from memtend.core.agents.hermes.facts import SeparatedDocument, as_agent_writes
from memtend.core.agents.hermes.screening import objection_to
from memtend.core.layouts.shared.agent_settings import setting
from memtend.core.layouts.shared.checkout import repository_root
from memtend.core.loading import folders
from memtend.core.loading.listing import EMPTY, FileToList, Listing
from memtend.core.loading.loaded import RuleScope
from memtend.core.storage.folder import read_or_empty
from memtend.core.text.blocks import SEPARATOR
from memtend.core.text.budget import cut_between
from memtend.core.text.document import Document
from memtend.core.text.encoding import decode
from memtend.core.text.frontmatter import as_text

_OWN_NAMES = (".hermes.md", "HERMES.md")
_OTHER_NAMES = ("AGENTS.md", "agents.md", "CLAUDE.md", "claude.md", ".cursorrules")
_SWITCHES = {"MEMORY.md": "memory_enabled", "USER.md": "user_profile_enabled"}
_LEAST_LIMIT = 20_000  # Unless it is set, the limit grows from here with the model's window.
_HEAD_SHARE, _TAIL_SHARE = 0.7, 0.2


def list_files(listing: Listing, folder: Path, home: Path) -> None:
    own = _profile_folder(folder, home)
    config = listing.read_settings(own / "config.yaml", "user")
    listing.require_counts(own / "config.yaml", config, "context_file_max_chars")
    limits = "memory_char_limit", "user_char_limit"
    listing.require_counts(own / "config.yaml", config.get("memory"), *limits)
    for path in folders.existing(own, ["SOUL.md"]):
        if doc := listing.read(source := FileToList(path, "user")):
            _add_instructions(listing, source, doc, config)
    chosen = None
    for path in _project_files(folder):
        source = FileToList(path, "project", folders.boundary_of(path.parent, home))
        if chosen:
            listing.skip(source, f"Shadowed by {os.path.relpath(chosen, folder)}.")
            continue
        if doc := listing.read(source):
            _add_instructions(listing, source, doc, config)
        last = listing.files[-1]
        chosen = path if last.when == "always" or last.is_fault else None
    for path in folders.existing(own / "memories", list(_SWITCHES)):
        source, switch = FileToList(path, "memory"), _SWITCHES[path.name]
        if as_text(setting(config, "memory", switch)).lower() in ("false", "no", "off"):
            listing.skip(source, f"The setting memory.{switch} is false.")
        elif doc := listing.read(source):
            listing.add(source, doc, _without_dropped(SeparatedDocument(doc.path, doc.data)))


def rule_candidates(scope: RuleScope, folder: Path, home: Path) -> list[Path]:
    if scope == "user":
        return [_profile_folder(folder, home) / "SOUL.md"]
    return _project_files(folder) or [folders.boundary_of(folder, home) / "HERMES.md"]


def is_used_in(folder: Path, home: Path) -> bool:
    """It would read other agents' files too, so those are no sign of it."""
    has_own_file = any(path.name in _OWN_NAMES for path in _project_files(folder))
    return has_own_file or os.path.isdir(_profile_folder(folder, home))


def _profile_folder(folder: Path, home: Path) -> Path:
    """Return Hermes's home: the profile that `folder` is in, or else the active one."""
    own = own_folder(home)
    profiles = Path(os.path.realpath(own / "profiles"))
    if profiles in folder.parents:
        return profiles / folder.relative_to(profiles).parts[0]
    active = decode(read_or_empty(own, "active_profile")).strip()
    return profiles / active if active and os.path.isdir(profiles / active) else own


def _project_files(folder: Path) -> list[Path]:
    """List the files that it looks for, in the order in which it does."""
    levels = reversed(folders.folders_down(repository_root(folder), folder))
    own = [path for level in levels for path in folders.existing(level, _OWN_NAMES)]
    return own + folders.existing(folder, _OTHER_NAMES)


def _without_dropped(doc: Document) -> str:
    between = f"\n{SEPARATOR}\n"
    facts = as_agent_writes(doc).split(between)
    return between.join(fact for fact in facts if not objection_to(fact, is_memory=True))


def _add_instructions(
    listing: Listing, source: FileToList, doc: Document, config: dict[str, Any]
) -> None:
    first_row = doc.front.end if source.path.name in _OWN_NAMES else 0
    text = "\n".join(doc.lines[first_row:]).strip()
    given = as_text(config.get("context_file_max_chars"))
    limit = int(given) if given.isdecimal() and len(given) < 10 else 0
    if not text:
        listing.add(source.never(EMPTY), doc, "")
    elif objection := objection_to(text, is_memory=False):
        listing.add(source.faulty(f"Hermes takes {objection} for an attack."), doc, "")
    elif limit and len(text) > limit:
        head, tail = int(limit * _HEAD_SHARE), int(limit * _TAIL_SHARE)
        end = len(doc.text.rstrip())
        cut = cut_between(doc.text, end - len(text) + head, end - tail)
        source = source.because(f"It is over context_file_max_chars, which is {limit:,}.")
        listing.add(source, doc, f"{text[:head]}\n\n…\n\n{text[len(text) - tail :]}", cut)
    elif not limit and len(text) > _LEAST_LIMIT:
        reason = f"Over {_LEAST_LIMIT:,} characters, its middle may be cut, depending on the model."
        listing.add(source.because(reason), doc, text)
    else:
        listing.add(source, doc, text)


RULES = Rules(list_files, rule_candidates, is_used_in)
