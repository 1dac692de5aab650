"""A command loads only the layout and the features that it uses."""

import shutil
import subprocess
import sys

import pytest

from support import sample_of


@pytest.mark.parametrize("command", [["check"], ["search", "printer"]], ids=["check", "search"])
def test_no_other_layout_and_no_other_feature_is_imported(tmp_path, command):
    root = shutil.copytree(sample_of("claude"), tmp_path / "memory")
    program = [sys.executable, "-v", "-m", "memtend.cli", *command, "--store", root]
    done = subprocess.run(program, capture_output=True, text=True, check=True)
    assert "import 'memtend.core.agents.claude.layout'" in done.stderr
    others = ("crux", "tiered", "clawic", "codex", "graph", "openclaw", "hermes", "gemini")
    unused = [f"agents.{name}.layout" for name in others] + ["review", "truth", "purge", "audit"]
    assert [name for name in unused if f"import 'memtend.core.{name}'" in done.stderr] == []
