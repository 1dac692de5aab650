"""Reading the tombstones, which stand for purged subjects without naming them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from memtend.core.language.flat_text import unescape
from memtend.core.language.name import Name
from memtend.core.language.name_matches import find_matches
from memtend.core.text.fingerprints import Fingerprint, occurrences
from memtend.core.view import View

_FIELD = r"""^\W*{}\W*?:[\s*]*["']?([^\s"']+)"""


class Tombstone(NamedTuple):
    label: str
    prints: list[Fingerprint]
    blocked: bool
    start: int
    end: int


class Blocked(NamedTuple):
    """A purged name in a text. Version 1 of a tombstone gives its letters, and no Name."""

    label: str
    letters: str
    name: Name | None


def fingerprint_name(key: bytes, name: Name) -> Fingerprint:
    return Fingerprint.of(key, name.text, name.shape)


def find_blocked(key: bytes, stones: Sequence[Tombstone], text: str) -> Iterator[Blocked]:
    """Yield each place where the text has a name that one of these tombstones blocks.

    Version 1 blocks the name's letters as any run of whole words. Version 2 finds the letters in
    the same way, makes the name from them, and blocks only what a purge would call certain.
    """
    labels = {one: stone.label for stone in stones if stone.blocked for one in stone.prints}
    for one, letters in occurrences(key, [one for one in labels if not one.shape], text):
        yield Blocked(labels[one], letters, None)
    shaped = [one for one in labels if one.shape]
    if not shaped:
        return
    for one, letters in dict.fromkeys(occurrences(key, shaped, unescape(text))):
        name = Name.from_shape(one.read_shape(key), letters)
        if name.letters != letters:  # The shape is damaged, so it blocks as version 1 does.
            yield Blocked(labels[one], letters, None)
            continue
        for match in find_matches(text, [name]):
            if match.certain:
                yield Blocked(labels[one], letters, name)


def tombstones_path(view: View) -> str:
    return posixpath.join(view.layout.files.records, "privacy/tombstones.md")


def tombstones(view: View) -> list[Tombstone]:
    """Read the tombstones, line by line, since people and agents put prose around them."""
    lines = view.layout.document("", view.read(tombstones_path(view)) or b"").lines
    starts = [row for row, line in enumerate(lines) if _value("redacted_label", line)]
    return [_parse_tombstone(lines, start, end) for start, end in pairwise([*starts, len(lines)])]


def _parse_tombstone(lines: list[str], start: int, end: int) -> Tombstone:
    text = "\n".join(lines[start:end])
    prints = []
    for fields in text.split("sha256:")[1:]:
        digest = re.match(r"[0-9a-f]{16}", fields)
        seal = re.search(r"seal\W+([0-9a-f]{8})\b", fields)  # Others' have none.
        shape = re.search(r"shape\W+((?:[0-9a-f]{32})+)\b", fields)
        if digest:
            prints.append(
                Fingerprint(digest[0], seal[1] if seal else "", shape[1] if shape else "")
            )
    blocked = _value("reingest_blocked", text).lower() != "false"
    return Tombstone(_value("redacted_label", text), prints, blocked, start, end)


def _value(name: str, text: str) -> str:
    found = re.search(_FIELD.format(name), text, re.MULTILINE)
    return found[1] if found else ""


def log_path(view: View) -> str:
    return posixpath.join(view.layout.files.records, "audits/gdpr-purges.md")


def is_record(view: View, path: str) -> bool:
    """Tell whether the file is our tombstones or our purge log."""
    return path.lower() in (tombstones_path(view), log_path(view))
