"""Reading the tombstones, which stand for purged subjects without naming them."""

import posixpath
import re
from itertools import pairwise
from typing import NamedTuple

from memtend.core.text.fingerprints import Fingerprint
from memtend.core.view import View

_FIELD = r"""^\W*{}\W*?:[\s*]*["']?([^\s"']+)"""


class Tombstone(NamedTuple):
    label: str
    prints: list[Fingerprint]
    blocked: bool
    start: int
    end: int


def tombstones_path(view: View) -> str:
    return posixpath.join(view.layout.files.records, "privacy/tombstones.md")


def tombstones(view: View) -> list[Tombstone]:
    """Read the tombstones, line by line, since people and agents put prose around them."""
    lines = view.layout.document("", view.read(tombstones_path(view)) or b"").lines
    starts = [row for row, line in enumerate(lines) if _value("redacted_label", line)]
    return [_parse_tombstone(lines, start, end) for start, end in pairwise([*starts, len(lines)])]


def _parse_tombstone(lines: list[str], start: int, end: int) -> Tombstone:
    text = "\n".join(lines[start:end])
    digests = re.findall(r"sha256:([0-9a-f]{16})", text)
    seals = re.findall(r"seal\W+([0-9a-f]{8})\b", text)
    prints = list(map(Fingerprint, digests, seals + [""] * len(digests)))  # Others' have no seal.
    blocked = _value("reingest_blocked", text).lower() != "false"
    return Tombstone(_value("redacted_label", text), prints, blocked, start, end)


def _value(name: str, text: str) -> str:
    found = re.search(_FIELD.format(name), text, re.MULTILINE)
    return found[1] if found else ""


def log_path(view: View) -> str:
    return posixpath.join(view.layout.files.records, "audits/gdpr-purges.md")


def is_record(view: View, path: str) -> bool:
    return path in (tombstones_path(view), log_path(view))
