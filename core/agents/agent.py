"""The Agent: all that memtend must be told of a program that keeps memory or reads instructions.

Its package exports one as `AGENT`, and `registry.py` lists it. Every command imports those
packages, so the layout and the rules are each given by a function, which imports them.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from memtend.core.layouts.base import Layout
    from memtend.core.loading.listing import Listing
    from memtend.core.loading.loaded import RuleScope


class Rules(NamedTuple):
    """What an agent loads. Each function takes the folder of the start, and the home folder."""

    # Adds to the Listing each file that it loads, or might be expected to.
    list_files: "Callable[[Listing, Path, Path], None]"
    # The files that could take a new rule, the best first. Making the first must shadow no other.
    rule_candidates: "Callable[[RuleScope, Path, Path], list[Path]]"
    # For an agent that reads others' files too, such as AGENTS.md, which are then no sign of it.
    is_used_in: Callable[[Path, Path], bool] = lambda folder, home: True
    # The folder that a project's files must not lead out of, if that is not its checkout.
    boundary: Callable[[Path, Path], Path] | None = None


class Reply(NamedTuple):
    """What a program made of one brief."""

    text: str = ""
    tokens: int = 0  # Read and written. 0 if it does not say.
    dollars: float = 0.0
    failure: str = ""  # In its own words.


class Runner(NamedTuple):
    """How a program is asked one thing, read-only, with no server and none of its own memory."""

    provider: str  # Where it sends what it reads, unless the user has set it otherwise.
    reach: str  # A sentence on what it can read beyond the folder that it is started in.
    # Takes a folder for files of its own, the home folder, and the JSON Schema of an answer.
    arguments: Callable[[Path, Path, str], list[str]]
    read_reply: Callable[[str, str, Path], Reply]  # Takes its output, its errors, and that folder.
    unset: tuple[str, ...] = ()  # Variables that would undo what the arguments say.


class Agent(NamedTuple):
    """A format that any agent may follow, such as Clawic, is an Agent with no `rules`."""

    name: str  # As `--layout` and `--agent` take it. It is stored, so it never changes.
    label: str  # What people call it.
    layout: "Callable[[], type[Layout]] | None" = None  # Of its store, if it keeps one.
    # Given a store's folder or one inside it, the store's root. By its content or place alone.
    find_root: Callable[[Path], Path | None] = lambda folder: None
    rules: Callable[[], Rules] | None = None
    # Globs of the files that it obeys, from any folder. No agent may write one through memtend.
    instruction_files: tuple[str, ...] = ()
    runner: Callable[[], Runner] | None = None  # If it can be asked. Its program has its `name`.


def lazy(name: str) -> Callable[[], Any]:
    """Give a function that imports `package.module:NAME` from `core/agents/`."""
    return partial(resolve_name, f"memtend.core.agents.{name}")
