"""Globs, as agents' settings and rules write them."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath

from memtend.core.text.frontmatter import as_text

_MOST_FILES = 100_000


def matches_glob(path: PurePath, glob: str) -> bool:
    matches = _matcher([glob])
    return bool(matches and matches(path.as_posix()))


def matches_any_file(project: Path, globs: Sequence[str]) -> bool | None:
    """None if that cannot be told. Agents read a glob in several ways, and any of them counts."""
    bare = [glob.removeprefix("./").strip("/") for glob in globs if not glob.startswith("!")]
    matches = _matcher([form.format(glob) for glob in bare for form in ("**/{}", "**/{}/**")])
    if not (matches and bare):
        return None
    seen = 0
    for folder, inner, names in os.walk(project):
        inner[:] = sorted(name for name in inner if name not in (".git", "node_modules"))
        prefix = Path(folder).relative_to(project).as_posix()
        if any(matches(f"{prefix}/{name}".removeprefix("./")) for name in names):
            return True
        seen += len(names)
        if seen > _MOST_FILES:
            return None
    return None if any("node_modules" in glob for glob in bare) else False


def globs_in(value: object) -> list[str]:
    """Read a list of globs, or one text in which commas part them. Not those within braces."""
    texts = [as_text(one) for one in (value if isinstance(value, list) else [value])]
    # A list whose stars are not quoted is no YAML, and so is read as a text.
    texts = [text[1:-1] if text[:1] + text[-1:] == "[]" else text for text in texts]
    parts = (part for text in texts for part in re.findall(r"(?:\{[^{}]*\}|[^,])+", text))
    return [glob for part in parts if (glob := part.strip(" \"'"))]


def _matcher(globs: Sequence[str]) -> Callable[[str], bool] | None:
    """None if their braces give over a thousand others."""
    from wcmatch import glob

    try:
        flags = glob.BRACE | glob.DOTGLOB | glob.EXTGLOB | glob.GLOBSTAR
        return glob.compile(globs, flags=flags).match
    except Exception:  # Its error for that limit has no public name.
        return None
