"""A log of memtend's own faults, to attach to a bug report. It holds no text of any store.

An exception's message and arguments may quote a store, so they are never written, and nor is any
file's path. Each line of the log is one JSON object.
"""

import contextlib
import json
import traceback
from datetime import UTC, datetime
from pathlib import Path

from memtend.core.storage import disk
from memtend.core.storage.app_dirs import AppDirs

VERSION = 1
MAX_BYTES = 256 * 1024  # Beyond this, the older half goes.
_MOST_FRAMES = 40  # The innermost ones.
_MOST_CAUSES = 3


def fault_log_path(dirs: AppDirs) -> Path:
    return dirs.state / "faults.jsonl"


def record_fault(dirs: AppDirs, where: str, error: BaseException | None) -> Path | None:
    """Add a fault to the log, and return the log's path, or None if that failed. It never raises.

    `where` names a part of memtend, in fixed words. `error` is None if there is no exception to
    be had, as when a process has died.
    """
    with contextlib.suppress(Exception):
        from importlib.metadata import version

        record = {
            "version": VERSION,
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
            "memtend": version("memtend"),
            "where": where,
            "errors": _describe_with_causes(error),
        }
        _append(fault_log_path(dirs), json.dumps(record).encode() + b"\n")
        return fault_log_path(dirs)
    return None


def report_fault(dirs: AppDirs, where: str, error: BaseException) -> str:
    """Record a fault, and return a sentence that tells the user where the log is."""
    log = record_fault(dirs, where, error)
    return f"It is logged in {dirs.abbreviate(log)}." if log else "It could not be logged."


def _describe_with_causes(error: BaseException | None) -> list[dict[str, object]]:
    described: list[dict[str, object]] = []
    while error is not None and len(described) <= _MOST_CAUSES:
        frames = [
            {
                "module": frame.f_globals.get("__name__"),
                "function": frame.f_code.co_qualname,
                "line": line,
            }
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        name = f"{type(error).__module__}.{type(error).__qualname__}"
        described.append({"type": name, "frames": frames[-_MOST_FRAMES:]})
        error = error.__cause__ or error.__context__
    return described


def _append(log: Path, line: bytes) -> None:
    """There is no lock, which could hang: of two faults at one moment, one may be lost."""
    if not log.exists():
        disk.save(log, line)
    elif log.stat().st_size + len(line) <= MAX_BYTES:
        disk.append(log, line)
    else:
        newer_half = log.read_bytes()[-MAX_BYTES // 2 :]
        _, _, whole_lines = newer_half.partition(b"\n")
        disk.save(log, whole_lines + line)
