"""The list that an agent's rules fill. It reads the files, and says why where it cannot."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from memtend.core.errors import Unreadable
from memtend.core.layouts.shared.agent_settings import read_agent_settings
from memtend.core.loading.loaded import Loaded, Scope, When, estimate_tokens
from memtend.core.storage.folder import MAX_FILE_BYTES, read
from memtend.core.text.budget import Cut
from memtend.core.text.document import Document
from memtend.core.text.encoding import well_formed

EMPTY = "It is empty."
OUTSIDE = "It is outside the project, so it is not read without --follow-outside."


class FileToList(NamedTuple):
    """A file to list. If a project chose it, `boundary` is the folder that it must stay in."""

    path: Path
    scope: Scope
    boundary: Path | None = None
    when: When = "always"
    reason: str = ""

    @property
    def is_outside(self) -> bool:
        if self.boundary is None:
            return False
        return not Path(os.path.realpath(self.path)).is_relative_to(os.path.realpath(self.boundary))

    def because(self, reason: str) -> "FileToList":
        """Add a sentence to the reason."""
        return self._replace(reason=f"{self.reason} {reason}".strip())

    def never(self, reason: str) -> "FileToList":
        return self._replace(when="never").because(reason)


class Listing:
    def __init__(self, agent: str, follow_outside: bool) -> None:
        self.agent = agent
        self.follow_outside = follow_outside
        self.files: list[Loaded] = []

    def read(self, source: FileToList, limit: int = MAX_FILE_BYTES) -> Document | None:
        """Read a file. If that cannot or may not be done, list it with the cause."""
        if source.is_outside and not self.follow_outside:
            self.add_unread(source.because(OUTSIDE))
            return None
        try:
            return _read_text(source.path, limit)
        except Unreadable as error:
            self.add_unread(source.never(str(error)))
            return None

    def add(self, source: FileToList, doc: Document, text: str, cut: Cut = ()) -> None:
        """List a file, with the text that the agent gets of it."""
        text = "" if source.when == "never" else well_formed(text)
        self.files.append(
            self._unread(source)._replace(
                lines=len(doc.lines),
                characters=len(doc.text),
                tokens=estimate_tokens(text),
                cut=cut,
                text=text,
                is_readable=True,
            )
        )

    def add_unread(self, source: FileToList) -> None:
        self.files.append(self._unread(source))

    def skip(self, source: FileToList, reason: str) -> None:
        """List a file that the agent passes over."""
        source = source._replace(when="never", reason=reason)
        if doc := self.read(source):
            self.add(source, doc, "")

    def read_settings(self, file: Path, scope: Scope) -> dict[str, Any]:
        """Read an agent's settings. A broken file is listed, and counts as empty."""
        try:
            return read_agent_settings(file)
        except Unreadable as error:
            self.add_unread(FileToList(file, scope).never(f"{error} Its settings are not applied."))
            return {}

    def _unread(self, source: FileToList) -> Loaded:
        path = Path(os.path.abspath(source.path))
        return Loaded(self.agent, path, source.when, source.reason, scope=source.scope)


def _read_text(path: Path, limit: int) -> Document:
    data = read(path.parent, path.name, limit)
    if data is None:
        raise Unreadable(f"{path.name} does not exist.")
    doc = Document(path.name, data)
    if "\0" in doc.text:
        raise Unreadable(f"{path.name} is binary, not text.")
    return doc
