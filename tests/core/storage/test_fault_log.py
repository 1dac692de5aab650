"""Each kind of fault reaches the log, and no text of the store does."""

import json
import sys

import pytest
from click.testing import CliRunner

from driver import driving
from memtend.cli.main import main
from memtend.core import Broker
from memtend.core.search import index_builder
from memtend.core.storage import fault_log
from memtend.core.storage.app_dirs import AppDirs
from memtend.tui.app import MemtendApp
from memtend.tui.base_app import BaseApp
from support import write

PRIVATE = "Orsolya owes forty crowns"


@pytest.fixture
def dirs():
    return AppDirs.from_environment()


@pytest.fixture
def store(tmp_path, open_store):
    return open_store(write(tmp_path / "orsolya", {"orsolya.md": f"- {PRIVATE}\n"}))


def fail(*args, **options):
    try:
        raise FileNotFoundError(2, PRIVATE, "/notes/orsolya.md")
    except OSError as error:
        raise KeyError(PRIVATE) from error


def records(dirs):
    text = fault_log.fault_log_path(dirs).read_text()
    assert "orsolya" not in text.lower() and "crowns" not in text and "/" not in text
    return [json.loads(line) for line in text.splitlines()]


def only_fault(dirs):
    """Where the log's one fault was, and the function that raised it."""
    (record,) = records(dirs)
    return record["where"], record["errors"][0]["frames"][-1]["function"]


def test_a_record_has_types_and_frames_and_no_text(dirs):
    with pytest.raises(KeyError) as raised:
        fail()
    log = fault_log.record_fault(dirs, "a test", raised.value)
    (record,) = records(dirs)
    assert set(record) == {"version", "time", "memtend", "where", "errors"}
    error, cause = record["errors"]
    assert (error["type"], cause["type"]) == ("builtins.KeyError", "builtins.FileNotFoundError")
    line = fail.__code__.co_firstlineno + 4
    assert error["frames"][-1] == {"module": __name__, "function": "fail", "line": line}
    assert log.stat().st_mode & 0o077 == 0


def test_the_oldest_records_make_room(dirs, monkeypatch):
    monkeypatch.setattr(fault_log, "MAX_BYTES", 1000)
    for number in range(30):
        log = fault_log.record_fault(dirs, str(number), ValueError())
        assert log.stat().st_size <= 1000
    kept = [int(record["where"]) for record in records(dirs)]
    assert len(kept) > 1 and kept == list(range(kept[0], 30))


def test_a_log_that_cannot_be_written_is_no_further_fault(dirs):
    write(dirs.state.parent, {"state": "A file is in the way."})
    assert fault_log.record_fault(dirs, "a test", ValueError()) is None


def test_a_command_logs_its_fault_and_says_where(store, dirs, monkeypatch):
    CliRunner().invoke(main, ["show", "nobody", "--store", str(store.root)])  # No fault of ours.
    monkeypatch.setattr(Broker, "refresh", fail)
    result = CliRunner().invoke(main, ["ls", "--store", str(store.root)])
    assert "faults.jsonl" in result.stderr
    assert only_fault(dirs) == ("command", "fail")


def test_an_index_worker_logs_its_fault(store, dirs, monkeypatch):
    monkeypatch.setattr(index_builder, "_IN_PROCESS", 0)
    monkeypatch.setattr(store.layout, "name", PRIVATE)  # The worker knows no such layout.
    store.update_index()
    assert only_fault(dirs) == ("index worker", "layout_named")


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a shell script.")
def test_an_index_worker_that_dies_is_logged(store, dirs, tmp_path, monkeypatch):
    dying = write(tmp_path, {"python": "#!/bin/sh\nexit 1\n"}) / "python"
    dying.chmod(0o755)
    monkeypatch.setattr(index_builder, "_IN_PROCESS", 0)
    monkeypatch.setattr(sys, "executable", str(dying))
    store.update_index()
    assert [record["where"] for record in records(dirs)] == ["index worker, exit status 1"]


def test_a_flow_logs_its_fault_and_says_where(store, dirs, monkeypatch):
    with driving(store) as user, monkeypatch.context() as patch:
        patch.setattr(store, "apply", fail)
        user.press("a", "=Keeps bees")
        patch.setattr(BaseApp, "is_headless", False)  # Headless, a fault is raised.
        assert "faults.jsonl" in user.press("enter").toast
    assert only_fault(dirs) == ("browser", "fail")


def test_the_watcher_logs_its_fault(store, dirs, monkeypatch):
    monkeypatch.setattr(store, "watch", fail)
    with driving(store) as user:
        user.browser.jobs._watcher.start()
        user.browser.jobs._watcher.join()
        assert "no longer" in user.press().toast
    assert only_fault(dirs) == ("watcher", "fail")


def test_a_crash_of_the_app_is_logged(store, dirs):
    async def crash(pilot):
        await pilot.app.idle()
        pilot.app.call_later(fail)

    app = MemtendApp(store, watch=False)
    app.run(headless=True, auto_pilot=crash)
    assert app.return_code == 1
    assert only_fault(dirs) == ("browser crash", "fail")
