"""The programs that can be asked. Only the user's environment and settings choose among them."""

import json
import os
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from memtend.core.agents.agent import Reply
from memtend.core.agents.registry import AGENTS, WITH_RUNNER
from memtend.core.audit.answers import ANSWER_SCHEMA
from memtend.core.audit.process import AgentFailed, Finished, run_program
from memtend.core.project.programs import find_program
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.user_settings import read_user_settings
from memtend.core.text.names import one_line
from memtend.core.text.secrets import masked

OWN_COMMAND = "MEMTEND_AGENT"
_QUOTED = 200  # Characters.


class Program(Protocol):
    name: str
    label: str
    command: str
    goes_to: str  # A sentence on where the text goes.
    reach: str  # A sentence on what it can read by itself.
    needs_copy: bool  # It is started beside a copy of the project, and not in the project.

    def ask(self, brief: str, folder: Path, scratch: Path, stop: threading.Event) -> Reply: ...


class KnownAgent:
    needs_copy = True

    def __init__(self, name: str, command: str, home: Path) -> None:
        runner = AGENTS[name].runner
        assert runner is not None
        self._runner, self._home = runner(), home
        self.name, self.label, self.command = name, AGENTS[name].label, command
        self.goes_to = f"It goes to the provider of {self.label}: {self._runner.provider}, "
        self.goes_to += "unless you have set another. Your account pays for it."
        self.reach = "Masked copies of the store and of its project, without the files that git "
        self.reach += f"ignores. {self._runner.reach} It can write nothing."

    def ask(self, brief: str, folder: Path, scratch: Path, stop: threading.Event) -> Reply:
        runner = self._runner
        with TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as own:
            words = runner.arguments(Path(own), self._home, json.dumps(ANSWER_SCHEMA))
            ran = run_program([self.command, *words], brief, folder, scratch, stop, runner.unset)
            reply = runner.read_reply(ran.output, ran.errors, Path(own))
        return reply._replace(failure=reply.failure or _failure_of(ran))


class OwnCommand:
    name, label, needs_copy = OWN_COMMAND, "Your command", False
    goes_to = "It goes wherever that command sends it: to its provider, if it has one."
    reach = "It starts in the project's folder, and can read and write all that you can."

    def __init__(self, command: str) -> None:
        self.command = command

    def ask(self, brief: str, folder: Path, scratch: Path, stop: threading.Event) -> Reply:
        ran = run_program(self.command, brief, folder, scratch, stop)
        return Reply(ran.output, failure=_failure_of(ran))


def installed_programs(dirs: AppDirs) -> list[Program]:
    """The user's own command comes first, and then the agent that they chose."""
    chosen = read_user_settings(dirs).get("agent")
    own = os.environ.get(OWN_COMMAND, "").strip()
    found: list[Program] = [OwnCommand(own)] if own else []
    for name in sorted(WITH_RUNNER, key=lambda name: name != chosen):
        if command := find_program(name):
            found.append(KnownAgent(name, command, dirs.home))
    return found


def choose_program(dirs: AppDirs, name: str | None = None) -> Program:
    for program in installed_programs(dirs):
        if name in (None, program.name):
            return program
    missing = name or f"none of {', '.join(WITH_RUNNER)}"
    message = f"No agent was found: {missing} is {'not ' if name else ''}on the PATH."
    raise AgentFailed(message, f"Install it, or put any agent's command in {OWN_COMMAND}.")


def _failure_of(ran: Finished) -> str:
    if ran.status == 0:
        return ""
    said = _gist_of(ran.errors.strip() or ran.output.strip())
    return f"It ended with status {ran.status}. {said}".strip()


def _gist_of(said: str) -> str:
    """A cause stands at the start of a usage message, and at the end of a log."""
    said = one_line(masked(said[-100_000:]))
    return said if len(said) <= 2 * _QUOTED else f"{said[:_QUOTED]} … {said[-_QUOTED:]}"
