"""The agents whose loading we know, and the questions that can be asked of each."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from memtend.core.agents.claude import loading as claude
from memtend.core.agents.codex import loading as codex
from memtend.core.agents.gemini import loading as gemini
from memtend.core.agents.hermes import loading as hermes
from memtend.core.agents.openclaw import loading as openclaw
from memtend.core.errors import MemtendError
from memtend.core.loading.folders import boundary_of
from memtend.core.loading.listing import EMPTY, FileToList, Listing
from memtend.core.loading.loaded import Loaded, RuleScope


class _Rules(NamedTuple):
    """One agent's rules. Each function takes the folder of the start, and the home folder."""

    list_files: Callable[[Listing, Path, Path], None]
    # The files that could take a new rule, the best first. Making the first shadows no other.
    rule_candidates: Callable[[RuleScope, Path, Path], list[Path]]
    is_used_in: Callable[[Path, Path], bool] = lambda folder, home: True
    boundary: Callable[[Path, Path], Path] = boundary_of  # Of the project's own files.


_RULES = {
    "claude": _Rules(claude.list_files, claude.rule_candidates),
    "codex": _Rules(codex.list_files, codex.rule_candidates),
    "gemini": _Rules(gemini.list_files, gemini.rule_candidates),
    "openclaw": _Rules(
        openclaw.list_files, openclaw.rule_candidates, openclaw.is_used_in, openclaw.workspace_of
    ),
    "hermes": _Rules(hermes.list_files, hermes.rule_candidates, hermes.is_used_in),
}
AGENTS = tuple(_RULES)


def loads(agent: str, folder: Path, home: Path, *, follow_outside: bool = False) -> list[Loaded]:
    """List what an agent loads when started in `folder`, in order; then later, then never.

    A bad file or setting is listed with its cause. A file that a project's instructions reach
    outside the project is read only with `follow_outside`.
    """
    listing = Listing(agent, follow_outside)
    _rules_of(agent).list_files(listing, _real(folder), home)
    order = ("always", "later", "never")
    return sorted(listing.files, key=lambda file: order.index(file.when))


def agents_used_in(folder: Path, home: Path) -> list[str]:
    """Name the agents to ask about a folder when none is chosen."""
    return [agent for agent in AGENTS if _RULES[agent].is_used_in(_real(folder), home)]


def joined_text(files: Iterable[Loaded]) -> str:
    """Join the texts that are loaded at every start, each under a line with its path."""
    loaded = [file for file in files if file.when == "always" and not file.is_inlined]
    return "\n".join(f"--- {file.path} ---\n{file.text.rstrip()}\n" for file in loaded if file.text)


def rule_file(agent: str, scope: RuleScope, folder: Path, home: Path) -> Path:
    """Choose the instruction file in which a new rule will be loaded. It may not exist yet.

    Raises MemtendError if each one that could take it is shadowed, unreadable or cut at its end.
    """
    candidates = _rules_of(agent).rule_candidates(scope, _real(folder), home)
    paths = [Path(os.path.abspath(path)) for path in candidates]
    listed = {file.path: file for file in reversed(loads(agent, folder, home))}
    present = [listed[path] for path in paths if path in listed]
    usable = [file for file in present if _loads_its_end(file)]
    if usable:
        return min(usable, key=lambda file: file.when != "always").path
    missing = [path for path in paths if not os.path.lexists(path)]
    if scope == "project":  # A linked folder, or a project's setting, must not lead elsewhere.
        boundary = _rules_of(agent).boundary(_real(folder), home)
        missing = [path for path in missing if not FileToList(path, scope, boundary).is_outside]
    # What stops a file that is there and readable would stop a new one too.
    if missing and not any(file.is_readable for file in present):
        return missing[0]
    cause = f"{present[0].path}: {present[0].reason}" if present else f"{paths[0]} is not loaded."
    raise MemtendError(f"A new rule would not be loaded. {cause}", "See `memtend loads`.")


def _loads_its_end(file: Loaded) -> bool:
    """Whether a line that is added to the file would be loaded."""
    if not file.is_readable or (file.cut and file.cut[-1][1] >= file.lines):
        return False
    return file.when == "always" or file.reason == EMPTY


def _rules_of(agent: str) -> _Rules:
    if agent not in _RULES:
        raise MemtendError(f"“{agent}” is not a known agent.", f"Use one of {', '.join(AGENTS)}.")
    return _RULES[agent]


def _real(folder: Path) -> Path:
    return Path(os.path.realpath(folder))
