"""Clawic Memory."""

import re
from itertools import islice
from pathlib import Path

from memtend.core.agents.agent import Agent, lazy
from memtend.core.layouts.shared.settings import READERS
from memtend.core.storage.folder import read_or_empty
from memtend.core.text.document import Document

_CLAWIC_LINES = r"^\W{0,2}keywords\W{0,3}:|^\|\s*category\s*\|\s*items\s*\|"


def find_root(folder: Path) -> Path | None:
    if not _file_named(folder, "INDEX.md"):
        return None
    while not _file_named(folder, "config.yaml") and _file_named(folder.parent, "INDEX.md"):
        if folder == folder.parent:
            break
        folder = folder.parent
    config = _file_named(folder, "config.yaml")
    if config and _file_named(folder, "INDEX.md") == folder / "INDEX.md":
        return folder
    samples = [*islice(folder.glob("*.[mM][dD]"), 5), *islice(folder.glob("*/*.[mM][dD]"), 30)]
    signs = _CLAWIC_LINES + "".join(f"|^{key}:" for key in READERS)
    has_sign = any(_has_matching_line(file, signs) for file in [config, *samples] if file)
    return folder if has_sign else None


def _file_named(folder: Path, name: str) -> Path | None:
    """The file of this name, in any of the usual cases."""
    spellings = (name, name.lower(), name.capitalize(), name.upper())
    return next((folder / one for one in spellings if (folder / one).is_file()), None)


def _has_matching_line(file: Path, signs: str) -> bool:
    doc = Document(file.name, read_or_empty(file.parent, file.name))
    body = doc.lines[doc.front.end :]  # Other tools have `keywords:` in frontmatter.
    return any(re.match(signs, line, re.IGNORECASE) for line in body)


AGENT = Agent("clawic", "Clawic", layout=lazy("clawic.layout:Clawic"), find_root=find_root)
