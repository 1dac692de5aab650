"""A copy is no more open to others than its original."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from memtend.core.plan import Plan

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
