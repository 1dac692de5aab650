"""What the tests share: a fixed clock, and stores as dicts of files."""

import os
from datetime import UTC, datetime
from pathlib import Path

from hypothesis import settings

from memtend.core.check import CheckContext, Topic
from memtend.core.text.ref import ref_to, refs_to_quote

PROJECT = Path(__file__).parent.parent
SAMPLE = PROJECT / "sample-store"
# Other people's text, so not in the project. The tests that need it skip without it.
REAL_STORES = Path(os.environ.get("MEMTEND_REAL_STORES") or PROJECT / "tests" / "absent")
NOW = datetime(2026, 12, 21, 9, 30, tzinfo=UTC)
TODAY = "2026-12-21"
LONG = bool(os.environ.get("MEMTEND_LONG"))


def examples(count):
    """For a property test: this many, or forty times as many in a long run."""
    return settings(max_examples=count * 40 if LONG else count)


def write(root, files):
    root.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def tree(root):
    """Every file's bytes, by its path."""
    files = (path for path in sorted(root.rglob("*")) if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def text(broker, path):
    return (broker.root / path).read_bytes().decode()


def layout_findings(broker):
    """What the layout's own health checks find."""
    checks = [check for check in broker.layout.checks if check.topic == Topic.HEALTH]
    return [finding for check in checks for finding in check.find(CheckContext(broker.view))]


def sample_of(layout):
    return SAMPLE if layout == "clawic" else PROJECT / "cli" / "samples" / layout


def has_fixed_files(layout):
    """Whether the agent reads only a few files of fixed names, so that no entry can be made."""
    return layout.name in ("codex", "hermes")


def as_tags(text):
    """ASCII as Unicode's tag characters, which no screen shows."""
    return "".join(chr(0xE0000 + ord(char)) for char in text)


def ref(view, path, said):
    """Point to a fact of a file, given as a Fact or by some of its words."""
    doc = view.document(path)
    return refs_to_quote(doc, said)[0] if isinstance(said, str) else ref_to(doc, said)
