import json
import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from memtend.cli.main import main
from support import SAMPLE


@pytest.fixture
def store(tmp_path, monkeypatch):
    """A copy of the sample store, named by MEMTEND_STORE."""
    monkeypatch.setenv("MEMTEND_STORE", str(tmp_path / "memory"))
    return shutil.copytree(SAMPLE, tmp_path / "memory")


@pytest.fixture
def run():
    """Run a command with no terminal, and check its exit status."""

    def ran(*args, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, args)), input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return ran


@pytest.fixture
def ask(run):
    """Run a command with --json, and return its document."""
    return lambda name, *args, **more: json.loads(run(name, "--json", *args, **more).stdout)


@pytest.fixture
def spawn():
    """Start Python as a process of its own, with a terminal as stdin on which `typed` waits."""
    keyboard, terminal = pytest.importorskip("pty").openpty()

    def spawned(*args, typed="", program=("-m", "memtend.cli"), **streams):
        os.write(keyboard, typed.encode())
        pipes = {"stdin": terminal, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([sys.executable, *program, *args], text=True, **pipes | streams)

    yield spawned
    os.close(keyboard)
    os.close(terminal)
