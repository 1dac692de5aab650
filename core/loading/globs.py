"""Matching a path against a glob, as agents' settings write them."""

from pathlib import PurePath


def matches_glob(path: PurePath, glob: str) -> bool:
    """A glob whose braces give over a thousand others matches nothing."""
    from wcmatch.glob import BRACE, DOTGLOB, EXTGLOB, GLOBSTAR, globmatch

    try:
        return globmatch(path.as_posix(), glob, flags=BRACE | DOTGLOB | EXTGLOB | GLOBSTAR)
    except Exception:  # Its error for that limit has no public name.
        return False
