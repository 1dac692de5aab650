"""The scratch stores of `memtend demo`: a copy of a sample, or an invented project around one."""

import json
import threading
import tomllib
from datetime import datetime, timedelta
from pathlib import Path

from memtend.core.agents.agent import Reply
from memtend.core.audit.propose import propose
from memtend.core.broker import Broker
from memtend.core.project.git import Repository
from memtend.core.project.git_process import GitError
from memtend.core.storage.app_dirs import AppDirs

_HERE = Path(__file__).parent
_PROJECTS = {"claude": ("seedswap", ".claude/memory")}  # By layout: the project, and its store.


class RecordedAnswer:
    """The demo's stand-in for an agent. It starts no program."""

    name, label, command = "recorded", "A recorded answer", "written for the demo; no agent runs"
    goes_to = "Nowhere. With your own store, it would go to your agent's provider."
    reach = "Nothing. Your own agent could read masked copies of the store and its project."
    needs_copy = False

    def __init__(self, layout: str) -> None:
        answers = tomllib.loads((_HERE / "samples" / "answers.toml").read_text("utf-8"))
        self._proposals = answers.get(layout, [])

    def ask(self, brief: str, folder: Path, scratch: Path, stop: threading.Event) -> Reply:
        """Give those proposals whose verdict is asked for, and whose subject is in the brief."""
        asked = brief.partition("YOUR PART")[2]
        proposals = []
        for one in self._proposals:
            subject = one.get("entry") or one.get("item", one.get("edits", [{}])[0])["quote"]
            if f'"{one["verdict"]}"' in brief and subject in asked:
                proposals.append(one | {"into": one.get("into")})
        return Reply(json.dumps({"proposals": proposals}))


def open_demo(layout: str, scratch: Path) -> Broker:
    # The config stays the user's own, so that their themes and their choice of one apply.
    config = AppDirs.from_environment().config
    dirs = AppDirs(scratch / "cache", scratch / "state", config, scratch / "home")
    sample = _HERE / "samples" / layout
    sample = sample if sample.is_dir() else _HERE.parent / "sample-store"
    if layout not in _PROJECTS:
        return Broker.open(_copy(sample, scratch / "memory"), layout, dirs=dirs)
    name, store = _PROJECTS[layout]
    broker = Broker.open(_copy(sample, scratch / name / store), layout, dirs=dirs)
    _live_through(_HERE / "samples" / f"{name}.toml", scratch / name, broker)
    broker.refresh()
    return broker


def _copy(sample: Path, root: Path) -> Path:
    """A copy of the bytes alone, for the installed files may be read-only."""
    for file in filter(Path.is_file, sample.rglob("*")):
        _write(root / file.relative_to(sample), file.read_bytes())
    return root


def _live_through(script: Path, project: Path, broker: Broker) -> None:
    """Make each step's changes and commit them. Without git, there is just no history."""
    for step in tomllib.loads(script.read_text("utf-8"))["step"]:
        for path, text in step.get("files", {}).items():
            if text is False:
                (project / path).unlink()
            else:
                _write(project / path, text.encode())
        for path, text in step.get("append", {}).items():
            _write(project / path, (project / path).read_bytes() + text.encode())
        when = datetime.now() - timedelta(step["days_ago"])
        try:
            Repository.record(project, step["message"], int(when.timestamp()))
        except GitError as error:
            broker.notices[:] = [f"The demo has no history: {error}."]
        if "proposals" in step:
            propose(broker, step["proposals"])


def _write(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
