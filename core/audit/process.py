"""Starting the user's agent. However that ends, none of its processes is left."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from memtend.core.errors import MemtendError, cause
from memtend.core.project.programs import search_path
from memtend.core.text.encoding import decode

_USUAL_SECONDS = 900
_MOST_OUTPUT_BYTES = 32 * 2**20  # Some print each file that they read.
_LOOK_SECONDS, _GRACE_SECONDS = 0.02, 2


class AgentFailed(MemtendError):
    code = "agent-failed"


class Stopped(MemtendError):
    code = "stopped"


class Finished(NamedTuple):
    status: int
    output: str
    errors: str


def run_program(
    command: str | Sequence[str],
    brief: str,
    folder: Path,
    scratch: Path,
    stop: threading.Event,
    unset: Collection[str] = (),
) -> Finished:
    """Run a command in a folder, with the brief as its input. One string is for the shell."""
    seconds = _time_limit()
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment |= {"PATH": os.pathsep.join(search_path()), "PWD": str(folder)}
    with (
        TemporaryFile(dir=scratch) as given,
        TemporaryFile(dir=scratch) as output,
        TemporaryFile(dir=scratch) as errors,
    ):
        given.write(brief.encode(errors="replace"))
        given.seek(0)
        try:
            process = subprocess.Popen(
                command,
                shell=isinstance(command, str),
                cwd=folder,
                env=environment,
                stdin=given,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
        except OSError as error:
            raise AgentFailed(f"The agent cannot be started: {cause(error)}.") from None
        try:
            _wait(process, (output, errors), seconds, stop)
        finally:
            _end(process)
        return Finished(process.returncode, _read(output), _read(errors))


def _time_limit() -> float:
    try:
        return float(os.environ.get("MEMTEND_AGENT_TIMEOUT") or _USUAL_SECONDS)
    except ValueError:
        raise MemtendError("MEMTEND_AGENT_TIMEOUT must be a number of seconds.") from None


def _wait(
    process: subprocess.Popen[bytes],
    streams: Sequence[IO[bytes]],
    seconds: float,
    stop: threading.Event,
) -> None:
    deadline = time.monotonic() + seconds
    while True:
        has_ended = process.poll() is not None
        if sum(os.fstat(one.fileno()).st_size for one in streams) > _MOST_OUTPUT_BYTES:
            raise AgentFailed(f"The agent printed more than {_MOST_OUTPUT_BYTES // 2**20} MB.")
        if has_ended:
            return
        if time.monotonic() > deadline:
            message = f"The agent timed out: it gave no answer in {seconds:g} seconds."
            raise AgentFailed(message, "MEMTEND_AGENT_TIMEOUT sets that limit.")
        if stop.wait(_LOOK_SECONDS):
            raise Stopped("The agent was stopped.")


def _end(process: subprocess.Popen[bytes]) -> None:
    """End its whole group. It is asked first, so that it can end what it started outside that."""
    if os.name == "posix":
        with suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(_GRACE_SECONDS)
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _read(stream: IO[bytes]) -> str:
    stream.seek(0)
    return decode(stream.read(_MOST_OUTPUT_BYTES))
