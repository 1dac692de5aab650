"""From an exception to a message and an exit status."""

import click

from memtend.cli.output import say_json, warn
from memtend.core.errors import Ambiguous, MemtendError, Unfinished, cause
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.fault_log import report_fault

USAGE, REFUSED, UNFINISHED, INTERRUPTED = 2, 3, 4, 130


def report(error: Exception, *, as_json: bool) -> int:
    status, code, lines = _explained(error)
    for line in (f"memtend: {lines[0]}", *lines[1:]):
        warn(line)
    if as_json:
        fields: dict[str, object] = {"code": code, "message": "\n".join(lines)}
        if isinstance(error, Ambiguous):
            fields["candidates"] = error.candidates
        say_json({"error": fields})
    return status


def _explained(error: Exception) -> tuple[int, str, list[str]]:
    if isinstance(error, Ambiguous):
        listed = (f"  {candidate}" for candidate in error.candidates)
        return REFUSED, error.code, [error.message, *listed, error.hint]
    if isinstance(error, MemtendError):
        status = UNFINISHED if isinstance(error, Unfinished) else REFUSED
        return status, error.code, [error.message, *filter(None, [error.hint])]
    if isinstance(error, click.UsageError):
        command = error.ctx.command_path if error.ctx else "memtend"
        message = " ".join(error.format_message().split())
        return USAGE, "usage", [message, f"`{command} --help` has examples."]
    if isinstance(error, click.Abort):
        return INTERRUPTED, "interrupted", ["Interrupted."]
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return REFUSED, "failed", [f"{where}{cause(error)}."]
    logged = report_fault(AppDirs.from_environment(), "command", error)
    hint = f"This is a bug. {logged} With MEMTEND_DEBUG=1 it prints a traceback to report."
    return REFUSED, "internal", [f"{type(error).__name__}: {error}", hint]
