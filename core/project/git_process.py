"""The only module that runs git.

A repository may be a stranger's clone, so its configuration must never make us run a program, use
the network or write in `.git`. To keep that true, add only plumbing commands that read committed
objects: `diff`, `status`, `log`, `show` and `blame` of the work tree all run what the
configuration names. docs/architecture.md has the rules.
"""

import os
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from memtend.core.project.programs import find_git

TIME_LIMIT_SECONDS = 30  # For one command.
CANNOT_READ = "git cannot read some objects, as in a partial clone or a damaged repository"

_OPTIONS = (
    "--no-pager",
    "--no-replace-objects",
    *("-c", "core.fsmonitor="),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "core.quotePath=false"),
    *("-c", "i18n.logOutputEncoding=UTF-8"),
    *("-c", "safe.bareRepository=explicit"),
)
_ENVIRONMENT = {
    # A partial clone starts `git fetch` for a missing object. Old versions of git ignore the first
    # variable, so git also gets no way to find a second git, and no protocol to fetch with.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_EXEC_PATH": os.devnull,
    "PATH": os.devnull,
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_INDEX_FILE": "",  # No index: even reading one can touch files in `.git`.
    "GIT_GRAFT_FILE": os.devnull,
}


class GitError(Exception):
    """Git gave no answer, or only a part of one. The message is the reason, as a clause."""


@contextmanager
def run_git(
    top: Path,
    *words: str,
    given: bytes = b"",
    failure: str = CANNOT_READ,
    statuses: tuple[int, ...] = (0,),
) -> Iterator[IO[bytes]]:
    """Run a command on the input `given`. Its output is a stream, which must be read to its end."""
    process = _start(top, words, given)
    timed_out = threading.Event()

    def stop() -> None:
        timed_out.set()
        process.kill()

    timer = threading.Timer(TIME_LIMIT_SECONDS, stop)
    timer.daemon = True
    timer.start()
    with process:
        try:
            assert process.stdout is not None
            yield process.stdout
            process.wait()
        finally:
            timer.cancel()
            process.kill()
    if timed_out.is_set():
        raise GitError(f"git took more than {TIME_LIMIT_SECONDS} seconds")
    if process.returncode not in statuses:
        raise GitError(failure)


def _start(top: Path, words: Sequence[str], given: bytes) -> subprocess.Popen[bytes]:
    program = find_git()
    if program is None:
        raise GitError("git is not installed")
    # Inherited variables, as within a hook, could name another repository or a program.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    environment |= _ENVIRONMENT
    environment["GIT_WORK_TREE"] = str(top)  # Whatever `core.worktree` says.
    environment["GIT_CEILING_DIRECTORIES"] = str(top.parent)
    try:
        with TemporaryFile() as stdin:  # With a pipe, each side could wait for the other.
            stdin.write(given)
            stdin.seek(0)
            return subprocess.Popen(
                [program, "-C", str(top), *_OPTIONS, *words],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment,
            )
    except OSError:
        raise GitError("git cannot be started") from None
