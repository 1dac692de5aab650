"""A command that stands in for the user's agent. It keeps each brief, and plays its steps."""

import json
import os
import select
import shlex
import sys

_PROGRAM = """
import json, os, signal, subprocess, sys
from pathlib import Path

here = Path(sys.argv[1])
count = len(list(here.glob("brief-*")))
(here / f"brief-{count:03}").write_bytes(sys.stdin.buffer.read())
(here / "folder").write_text(os.getcwd())
steps = json.loads((here / "steps.json").read_bytes())
step = steps[count] if count < len(steps) else {"proposals": []}
if isinstance(step, dict) and "do" in step:
    exec(step["do"])
else:
    sys.stdout.buffer.write((step if isinstance(step, str) else json.dumps(step)).encode())
"""
# It starts a child, tells both ids through the pipe `alive`, and waits for ever.
HANGS = {
    "do": "child = subprocess.Popen([sys.executable, '-c', 'import signal; signal.pause()']); "
    "(here / 'alive').write_text(f'{os.getpid()} {child.pid}'); signal.pause()"
}


class ScriptedAgent:
    def __init__(self, folder, monkeypatch):
        self.folder = folder
        folder.mkdir()
        self.says()
        words = [sys.executable, "-IS", "-c", _PROGRAM, str(folder)]
        monkeypatch.setenv("MEMTEND_AGENT", shlex.join(words))

    def says(self, *steps):
        """A step is an answer, or {"do": PYTHON}. After the last, it proposes nothing."""
        for brief in self.folder.glob("brief-*"):
            brief.unlink()
        (self.folder / "steps.json").write_text(json.dumps(steps))

    @property
    def briefs(self):
        return [file.read_text("utf-8") for file in sorted(self.folder.glob("brief-*"))]


def has_ended(pid):
    """A process that was killed ends only when it is next scheduled."""
    try:
        handle = os.pidfd_open(int(pid))
    except ProcessLookupError:
        return True
    with open(handle, "rb") as process:
        return bool(select.select([process], [], [], 10)[0])
