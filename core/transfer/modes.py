"""Reading files to copy them. A copy is no more open to others than its original."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from memtend.core.errors import Unreadable
from memtend.core.plan import Plan
from memtend.core.view import View

_USUAL = 0o666


def with_modes(plan: Plan, originals: Mapping[str, Iterable[Path]]) -> Plan:
    """`originals` has, for a new file, those that it is made from."""
    changes = []
    for change in plan.changes:
        mode = _USUAL
        for file in originals.get(change.path, ()) if change.before is None else ():
            if os.path.exists(file):
                mode &= os.stat(file).st_mode | 0o600
        is_private = mode & 0o044 != 0o044
        changes.append(change._replace(mode=mode) if is_private else change)
    return plan._replace(changes=tuple(changes))


def read_files(view: View, paths: list[str], notes: list[str]) -> dict[str, bytes]:
    """Those that can be read. `notes` gains a line for each other."""
    files = {}
    for path in paths:
        try:
            if (data := view.read(path)) is not None:
                files[path] = data
        except Unreadable as error:
            notes.append(f"Left out: {error.message}")
    return files
