"""What can be asked of any agent's start in a folder: what it loads, and where a rule would go."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from memtend.core.agents.agent import Rules
from memtend.core.agents.registry import AGENTS, WITH_RULES
from memtend.core.errors import MemtendError
from memtend.core.loading.folders import boundary_of
from memtend.core.loading.globs import matches_glob
from memtend.core.loading.listing import EMPTY, Disk, FileToList, Listing
from memtend.core.loading.loaded import Loaded, RuleScope


def loads(
    agent: str, folder: Path, home: Path, *, follow_outside: bool = False, disk: Disk | None = None
) -> list[Loaded]:
    """List what an agent loads when started in `folder`, in order; then later, then never.

    A bad file or setting is listed with its cause. A file that a project's instructions reach
    outside the project is read only with `follow_outside`.
    """
    top = boundary_of(_real(folder), home)
    listing = Listing(agent, follow_outside, disk, None if home.is_relative_to(top) else top)
    _rules_of(agent).list_files(listing, _real(folder), home)
    order = ("always", "later", "never")
    return sorted(listing.files, key=lambda file: order.index(file.when))


def agents_used_in(folder: Path, home: Path) -> list[str]:
    """Name the agents to ask about a folder when none is chosen."""
    return [agent for agent in WITH_RULES if _rules_of(agent).is_used_in(_real(folder), home)]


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
        boundary = (_rules_of(agent).boundary or boundary_of)(_real(folder), home)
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


def is_instruction_file(path: Path) -> bool:
    """Whether some agent would obey a file at this path, by its name and place."""
    globs = [glob for agent in AGENTS.values() for glob in agent.instruction_files]
    if sys.platform != "linux":  # The disk ignores case.
        path, globs = Path(str(path).lower()), [glob.lower() for glob in globs]
    return any(matches_glob(path, f"**/{glob}") for glob in globs)


def _rules_of(agent: str) -> Rules:
    rules = AGENTS[agent].rules if agent in AGENTS else None
    if rules is None:
        hint = f"Use one of {', '.join(WITH_RULES)}."
        raise MemtendError(f"“{agent}” is not a known agent.", hint)
    return rules()


def _real(folder: Path) -> Path:
    return Path(os.path.realpath(folder))
