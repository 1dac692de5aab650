"""Matching a path against a glob, as agents' settings write them."""

import re
from pathlib import PurePath

from memtend.core.text.frontmatter import as_text


def matches_glob(path: PurePath, glob: str) -> bool:
    """A glob whose braces give over a thousand others matches nothing."""
    from wcmatch.glob import BRACE, DOTGLOB, EXTGLOB, GLOBSTAR, globmatch

    try:
        return globmatch(path.as_posix(), glob, flags=BRACE | DOTGLOB | EXTGLOB | GLOBSTAR)
    except Exception:  # Its error for that limit has no public name.
        return False


def globs_in(value: object) -> list[str]:
    """Read a list of globs, or one text in which commas part them. Not those within braces."""
    texts = map(as_text, value if isinstance(value, list) else [value])
    parts = (part for text in texts for part in re.findall(r"(?:\{[^{}]*\}|[^,])+", text))
    return [glob for part in parts if (glob := part.strip(" \"'"))]
