"""`memtend audit --run`: asking first, showing progress, and ending in good order on a signal."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from memtend.cli import output
from memtend.cli.session import Session, confirm
from memtend.core.audit.jobs import Job
from memtend.core.audit.programs import choose_program
from memtend.core.audit.run import AuditRun
from memtend.core.errors import MemtendError
from memtend.core.text.names import counted


def ask_agent(session: Session, job: Job, agent: str | None, slices: int | None) -> None:
    broker = session.broker
    run = AuditRun(broker, job, choose_program(broker.dirs, agent), slices)
    told = output.columns(run.disclosure().items()) if run.slices else []
    if session.dry_run:
        size = {"files": run.paths, "slices": len(run.slices), "tokens": run.estimate()}
        plan = {"program": run.program.command, **size}
        session.answer(_as_json(run) | plan, told, empty="Nothing is due.")
        return
    if run.slices:
        if not session.yes:
            confirm("Send this to the agent", told)
        with _stopping_on_a_signal(run.stop):
            try:
                run.run(lambda: output.warn(run.progress()) if sys.stderr.isatty() else None)
            except MemtendError as error:
                error.hint = f"{error.hint} {run.what_is_kept()}".strip()
                raise
    session.answer(_as_json(run), _as_lines(run), empty="Nothing is due.")


def _as_json(run: AuditRun) -> dict[str, object]:
    return {
        "accepted": [{"id": one.id} for one in run.accepted],
        "rejected": [{"index": index, "reason": why} for index, why in run.rejected],
        "checked": run.checked,
        "left": run.left,
        "usage": {
            "slices": run.done,
            "sent_tokens": run.sent_tokens,
            "tokens": run.tokens or None,
            "cost_usd": run.dollars or None,
        },
    }


def _as_lines(run: AuditRun) -> Iterator[str]:
    if not run.slices:
        return
    yield from (f"Rejected: {why}" for _, why in run.rejected)
    yield run.progress()
    yield f"Checked {counted(len(run.checked), 'file')}; {run.left} still due."
    if run.accepted:
        yield "Decide them with w in the browser, or with `memtend proposals`."


@contextmanager
def _stopping_on_a_signal(stop: threading.Event) -> Iterator[None]:
    names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = [signal.signal(number, lambda *_: stop.set()) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)
