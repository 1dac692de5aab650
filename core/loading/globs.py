"""Matching a path against a glob with `**` and braces, as agents' settings write them."""

import re
from fnmatch import fnmatchcase
from pathlib import PurePath

_BRACES = re.compile(r"\{([^{}]*)\}")
_MOST_EXPANSIONS = 1_000


def matches_glob(path: PurePath, glob: str) -> bool:
    names = path.as_posix().split("/")
    return any(_matches(names, one.split("/")) for one in _expand_braces(glob))


def _expand_braces(glob: str) -> list[str]:
    waiting, expanded = [glob], []
    for _ in range(_MOST_EXPANSIONS):
        if not waiting:
            break
        one = waiting.pop()
        if found := _BRACES.search(one):
            waiting += [one[: found.start()] + w + one[found.end() :] for w in found[1].split(",")]
        else:
            expanded.append(one)
    return expanded


def _matches(names: list[str], parts: list[str]) -> bool:
    reached = {0}  # How many of the names the parts so far can have matched.
    for part in parts:
        if not reached:
            return False
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
    return len(names) in reached
