"""Changing what becomes of mentions, and saying how much that deletes."""

import os
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from memtend.core.errors import MemtendError, NotFound
from memtend.core.language.name_matches import FORM_LABELS, Form
from memtend.core.purge.mentions import Mention
from memtend.core.purge.survey import Survey
from memtend.core.text.encoding import decode, split_lines
from memtend.core.text.names import counted

_HINT = "Give PATH or PATH:LINE as --dry-run lists it."


class Loss(NamedTuple):
    """What is deleted outright: whole files, and lines of other files, blank ones aside."""

    files: int
    lines: int

    def __str__(self) -> str:
        parts = []
        if self.files:
            parts.append(counted(self.files, "whole file"))
        if self.lines:
            parts.append(counted(self.lines, "line"))
        if not parts:
            return "Nothing is deleted outright."
        return f"Deleted outright: {' and '.join(parts)}."


class _Place(NamedTuple):
    """A file, a folder, or one line of a file."""

    path: str
    line: int | None

    def has(self, mention: Mention) -> bool:
        if self.line is not None:
            return (mention.path, mention.line) == self
        return self.path in (".", mention.path) or mention.path.startswith(f"{self.path}/")


def measure_loss(found: Survey) -> Loss:
    deleted = [mention for mention in found.mentions if mention.fate == "delete"]
    files = {mention.path for mention in deleted if mention.kind == "file"}
    rows: dict[str, set[int]] = {}
    for mention in deleted:
        if mention.path not in files:
            rows.setdefault(mention.path, set()).update(mention.rows)
    count = 0
    for path, going in rows.items():
        lines = split_lines(decode(found.seen[path]))
        count += sum(1 for row in going if lines[row].strip())
    return Loss(len(files), count)


def group_by_form(mentions: Sequence[Mention]) -> dict[Form, list[Mention]]:
    """Group mentions, the certain ones first."""
    groups = {form: [one for one in mentions if one.form == form] for form in FORM_LABELS}
    return {form: group for form, group in groups.items() if group}


def honour_kept(mentions: Sequence[Mention]) -> list[Mention]:
    """Take back each deletion that would carry off a certain match which is to be kept."""
    kept: dict[str, set[int]] = {}
    for mention in mentions:
        if mention.certain and mention.fate == "keep" and mention.line:
            kept.setdefault(mention.path, set()).add(mention.line - 1)
    return [_spare_rows(mention, kept.get(mention.path, set())) for mention in mentions]


def choose_places(found: Survey, keep: Sequence[str] = (), also: Sequence[str] = ()) -> Survey:
    """Take more at each `also` place, and then spare what is at each `keep` place."""
    mentions = found.mentions
    spared = {given: _read_place(found, given) for given in keep}
    for given in also:
        place = _read_place(found, given)
        if place in spared.values():
            raise MemtendError(f"{given} is given to both --keep and --also.")
        mentions = _take_place(mentions, place, given)
    for given, place in spared.items():
        mentions = _keep_place(mentions, place, given)
    return found._replace(mentions=honour_kept(mentions))


def _read_place(found: Survey, given: str) -> _Place:
    numbered = re.fullmatch(r"(.+):([0-9]{1,9})", given)
    if numbered and given not in found.seen:
        return _Place(_read_path(found, numbered[1]), int(numbered[2]))
    if not given.strip():
        raise MemtendError("A place is empty.", _HINT)
    return _Place(_read_path(found, given), None)


def _read_path(found: Survey, given: str) -> str:
    """An instruction file has an absolute path, but may be given by the end of it."""
    path = posixpath.normpath(given)
    outside = [seen for seen in found.seen if os.path.isabs(seen) and seen.endswith(f"/{path}")]
    return outside[0] if len(outside) == 1 and path not in found.seen else path


def _take_place(mentions: Sequence[Mention], place: _Place, given: str) -> list[Mention]:
    """Take the possible matches at a place. On a line that has none left, take the statement."""
    here = list(filter(place.has, mentions))
    if not here:
        raise NotFound(f"--also {given}: nothing matches there.", _HINT)
    waiting = {mention for mention in here if mention.fate == "keep"}
    if waiting:
        return [m._replace(fate=m.fates[1]) if m in waiting else m for m in mentions]
    if all(mention.fate == "delete" for mention in here):
        return list(mentions)
    if place.line is None:
        hint = "To delete a statement that would be redacted, give PATH:LINE."
        raise NotFound(f"--also {given}: no possible match is there.", hint)
    whole = {mention for mention in here if "delete" in mention.fates}
    if not whole:
        raise MemtendError(f"--also {given}: that line is no statement, and can only be redacted.")
    return [m._replace(fate="delete") if m in whole else m for m in mentions]


def _keep_place(mentions: Sequence[Mention], place: _Place, given: str) -> list[Mention]:
    """Keep the matches at a place, and a line that would have gone with another."""
    chosen = []
    for mention in mentions:
        if place.has(mention):
            chosen.append(mention._replace(fate="keep"))
        elif place.line and mention.path == place.path and mention.kind != "file":
            chosen.append(_spare_rows(mention, {place.line - 1}))
        else:
            chosen.append(mention)
    if chosen != list(mentions) or any(map(place.has, mentions)):
        return chosen
    if any(mention.kind == "file" and mention.path == place.path for mention in mentions):
        hint = "Keep all of it by its path alone, or use --redact."
        raise NotFound(f"--keep {given}: that file is taken or left whole.", hint)
    raise NotFound(f"--keep {given}: nothing matches there.", _HINT)


def _spare_rows(mention: Mention, rows: set[int]) -> Mention:
    if mention.fate == "delete" and any(row in mention.rows for row in rows):
        return mention._replace(fate=mention.fates[-2])
    return mention
