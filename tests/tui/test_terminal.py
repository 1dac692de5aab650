"""The browser as a process in a pseudo-terminal. However it ends, it tidies up."""

import contextlib
import os
import select
import signal
import subprocess
import sys

import pytest

from support import write

pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")

OWN_SCREEN, USERS_SCREEN = b"\x1b[?1049h", b"\x1b[?1049l"
PATIENCE = 30  # Seconds. Only a test that fails waits so long.


class Terminal:
    """It is not the process's controlling terminal, so closing it sends no SIGHUP."""

    def __init__(self, root, environment):
        self.keyboard, self.device = pty.openpty()
        termios.tcsetwinsize(self.device, (30, 120))
        self.modes, self.seen = termios.tcgetattr(self.device), b""
        self.process = subprocess.Popen(
            [sys.executable, "-m", "memtend.cli", str(root)],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.device),
            env=dict(os.environ, COLUMNS="120", LINES="30")
            | {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"}
            | environment,
            process_group=0,
        )

    def until(self, wanted):
        """Read up to these bytes, and forget what came before them."""
        while wanted not in self.seen:
            assert select.select([self.keyboard], [], [], PATIENCE)[0], self.seen[-2000:]
            self.seen += os.read(self.keyboard, 65536)
        self.seen = self.seen.partition(wanted)[2]
        return self

    def type(self, keys):
        os.write(self.keyboard, keys)
        return self

    def start_a_draft(self):
        return self.until(b"Mondays").type(b"a").until(b"Add a fact").type(b"Qz").until(b"Qz")

    def is_as_found(self):
        return termios.tcgetattr(self.device) == self.modes

    def close(self):
        os.close(self.keyboard)
        self.keyboard = None


@pytest.fixture
def start(tmp_path):
    root, terminals = write(tmp_path / "store", {"kiln.md": "- Fired on Mondays\n"}), []

    def started(**environment):
        terminals.append(Terminal(root, environment))
        return terminals[-1]

    yield started
    for terminal in terminals:
        terminal.process.kill()
        terminal.process.wait()
        os.close(terminal.device)
        with contextlib.suppress(TypeError):
            terminal.close()


def has_saved_draft(home):
    return any("Qz" in file.read_text() for file in home.glob("state/stores/*/workspaces/*.json"))


def test_quitting_leaves_the_terminal_as_it_was(start):
    terminal = start().until(b"Mondays")
    assert not terminal.is_as_found()
    assert terminal.type(b"q").until(USERS_SCREEN).process.wait(PATIENCE) == 0
    assert terminal.is_as_found()


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_restores_the_terminal_and_saves_the_draft(start, home, name):
    terminal, number = start().start_a_draft(), getattr(signal, name)
    terminal.process.send_signal(number)
    assert terminal.until(USERS_SCREEN).process.wait(PATIENCE) == 128 + number
    assert terminal.is_as_found() and has_saved_draft(home)


def test_it_ends_when_the_terminal_closes_with_no_signal(start, home):
    terminal = start().start_a_draft()
    terminal.close()
    assert terminal.process.wait(PATIENCE) == 128 + signal.SIGHUP
    assert has_saved_draft(home)


def test_ctrl_z_suspends_and_the_screen_comes_back(start):
    terminal = start().until(b"Mondays").type(b"\x1a").until(USERS_SCREEN)
    assert os.WIFSTOPPED(os.waitpid(terminal.process.pid, os.WUNTRACED)[1])
    assert terminal.is_as_found()
    terminal.process.send_signal(signal.SIGCONT)
    terminal.until(OWN_SCREEN).until(b"Mondays").type(b"q").until(USERS_SCREEN)
    assert terminal.process.wait(PATIENCE) == 0 and terminal.is_as_found()


def test_a_latin_1_byte_ends_it_with_the_cause(start, home):
    terminal = start().start_a_draft().type(b"\xe9 ").until(USERS_SCREEN).until(b"not UTF-8")
    assert terminal.process.wait(PATIENCE) == 3
    assert terminal.is_as_found() and has_saved_draft(home)


def test_a_latin_1_locale_is_refused_with_the_cause(start):
    terminal = start(PYTHONIOENCODING="latin-1").until(b"needs UTF-8")
    assert terminal.process.wait(PATIENCE) == 3 and terminal.is_as_found()
