"""One file that an agent loads, or might be expected to."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from memtend.core.text.budget import Cut, utf8_length

# `other`: beside a store, a file of its project that only another agent loads.
When = Literal["always", "later", "other", "never"]
Scope = Literal["managed", "user", "project", "memory"]
RuleScope = Literal["project", "user"]

_BYTES_PER_TOKEN = 4


class Loaded(NamedTuple):
    """`lines` and `characters` measure the file, and `tokens` what the agent gets of it.

    A file can be listed twice, as when an import leads back to it.
    """

    agent: str
    path: Path  # Absolute, as the agent reaches it: it may be a symlink.
    when: When
    reason: str
    lines: int = 0
    characters: int = 0
    tokens: int = 0
    cut: Cut = ()
    text: str = ""  # As the agent gets it. Empty if it does not, or if we did not read the file.
    scope: Scope = "project"
    is_readable: bool = False  # It is a text file that exists, and that we may open.
    is_inlined: bool = False  # Its importer's `text` holds this one's, but its `tokens` do not.
    importer: Path | None = None
    globs: tuple[str, ...] = ()  # It loads for the files that match, from `project`.
    project: Path | None = None
    is_fault: bool = False  # The `reason` tells of something that its author cannot have meant.


def tokens_at_start(files: Iterable[Loaded]) -> int:
    return sum(one.tokens for one in files if one.when == "always")


def estimate_tokens(text: str) -> int:
    """Estimate by bytes, since other scripts take more tokens for a character than English."""
    return -(-utf8_length(text) // _BYTES_PER_TOKEN)
