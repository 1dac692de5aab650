import gc
import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings
from scripted_agent import ScriptedAgent

from memtend.core import Broker
from memtend.core.project.programs import find_program
from support import NOW, SAMPLE, write

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

AGENT_VARIABLES = ("BASIC_MEMORY", "CLAUDE_", "CODEX_", "GEMINI_", "HERMES_", "OPENCLAW_")


def pytest_collection_modifyitems(items):
    """Forking takes longer as a worker grows, so the tests that do it come first."""
    items.sort(key=lambda item: item.path.name != "test_faults.py")


@pytest.fixture(autouse=True, scope="session")
def quickly():
    """No test cuts the power, so none needs to wait for the disk; and modules are no garbage."""
    gc.freeze()
    gc.set_threshold(200_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: None)
        patch.setattr("memtend.core.storage.catalog._SYNCHRONOUS", "OFF")
        if sys.platform == "darwin":
            import fcntl

            patch.setattr(fcntl, "F_FULLFSYNC", fcntl.F_GETFD)
        yield


@pytest.fixture(autouse=True)
def _away_from_the_real_home(tmp_path, monkeypatch):
    """No test sees the real home folder, or the developer's settings.

    A parameter of the same name would switch this off, so it has one that nobody would choose.
    """
    for name in list(os.environ):
        is_ours = name.startswith(("MEMTEND_", "XDG_", *AGENT_VARIABLES))
        if is_ours or name in ("TEXTUAL_THEME", "NO_COLOR", "VISUAL", "EDITOR"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setenv("MEMTEND_HOME", str(tmp_path / "ours"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _with_no_real_agent(tmp_path, monkeypatch):
    """Only a program in the test's own folder is ever found as an agent."""

    def own_only(name):
        found = find_program(name)
        return found if found and found.startswith(str(tmp_path)) else None

    monkeypatch.setattr("memtend.core.audit.programs.find_program", own_only)


@pytest.fixture
def agent(tmp_path, monkeypatch):
    return ScriptedAgent(tmp_path / "scripted", monkeypatch)


@pytest.fixture
def home(tmp_path):
    """MEMTEND_HOME."""
    return tmp_path / "ours"


@pytest.fixture
def open_store(tmp_path):
    """Open a folder, or a dict of files, on the fixed clock."""
    brokers = []

    def opened(store, layout=None):
        root = write(tmp_path / "store", store) if isinstance(store, dict) else store
        brokers.append(Broker.open(root, layout, clock=lambda: NOW))
        return brokers[-1]

    yield opened
    for broker in brokers:
        broker.close()


@pytest.fixture
def sample(tmp_path, open_store):
    """A Broker on a copy of the sample store."""
    return open_store(shutil.copytree(SAMPLE, tmp_path / "memory"))
