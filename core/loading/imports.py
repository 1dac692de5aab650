"""What the agents that follow `@path` imports have in common."""

import os
import re
from pathlib import Path

from memtend.core.loading.listing import FileToList

MOST_FILES = 1_000  # Imports can multiply, so each listing stops following them here.
TOO_MANY = f"It is not followed: there are more than {MOST_FILES:,} files."
CYCLE = "It is an import cycle: the file is already being loaded."

_PATH = re.compile(r"[.~]*/|.*\.[A-Za-z]\w{0,7}[.,;:)]*$")


def imported(importer: FileToList, path: Path) -> FileToList:
    """Describe a file that another imports. It loads when that one does."""
    reason = f"Imported by {importer.path.name}."
    whole = Path(os.path.abspath(importer.path.parent / path))
    return importer._replace(path=whole, reason=reason, importer=importer.path, globs=())


def is_meant_as_import(written: str, source: FileToList) -> bool:
    """Tell an import, even a broken one, from a mention such as `@wren` or `@types/node`."""
    return bool(_PATH.match(written)) or os.path.isfile(source.path)
