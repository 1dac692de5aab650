"""The list that an agent's rules fill. It reads the files, and says why where it cannot."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from memtend.core.errors import Unreadable
from memtend.core.layouts.shared.agent_settings import read_agent_settings, setting
from memtend.core.loading import folders
from memtend.core.loading.loaded import Loaded, Scope, When, estimate_tokens
from memtend.core.storage.folder import MAX_FILE_BYTES, read
from memtend.core.text.budget import Budget, Cut, measure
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
    importer: Path | None = None
    globs: tuple[str, ...] = ()
    is_fault: bool = False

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

    def faulty(self, reason: str) -> "FileToList":
        """It is not loaded, though it must be meant to be. `check` reports that."""
        return self.never(reason)._replace(is_fault=True)

    def for_files(self, globs: Sequence[str]) -> "FileToList":
        """It loads only with the files that match these globs."""
        reason = f"When it reads {', '.join(globs)}."
        return self._replace(when="later", reason=reason, globs=tuple(globs))


class Disk:
    """What several listings share. `planned` bytes are read in the place of a file's own."""

    def __init__(self, planned: Mapping[Path, bytes] | None = None) -> None:
        self.planned = planned or {}
        self.walks: dict[Path, dict[Path, set[str]]] = {}


class Listing:
    """Most rules need only `places`, `files_under` and `load`."""

    def __init__(
        self,
        agent: str,
        follow_outside: bool,
        disk: Disk | None = None,
        project: Path | None = None,
    ) -> None:
        self._project = project  # Memory that it holds may be a stranger's, and must stay in it.
        self.agent = agent
        self.follow_outside = follow_outside
        self.files: list[Loaded] = []
        self._disk = disk or Disk()

    def places(self, folder: Path, home: Path, names: Sequence[str]) -> Iterator[FileToList]:
        """Yield a project's files or folders of these names.

        Those from its top down to `folder` load at the start, and those below it later.
        """
        top = folders.boundary_of(folder, home)
        for level in folders.folders_down(top, folder):
            yield from (FileToList(path, "project", top) for path in folders.existing(level, names))
        for level in self.folders_below(folder, names):
            reason = f"When it reads a file in {level.relative_to(folder).as_posix()}/."
            for path in folders.existing(level, names):
                yield FileToList(path, "project", top, "later", reason)

    def folders_below(self, folder: Path, names: Sequence[str]) -> list[Path]:
        """List the subfolders that may have one of these files, the nearest first."""
        if folder not in self._disk.walks:
            self._disk.walks[folder] = dict(folders.folders_below(folder))
        wanted = {name.partition("/")[0].lower() for name in names}
        return [level for level, held in self._disk.walks[folder].items() if held & wanted]

    def files_under(self, source: FileToList) -> Iterator[FileToList]:
        """Yield the files in a folder and in its subfolders, but for linked ones."""
        if source.is_outside and not self.follow_outside:
            self.add_unread(source.because(OUTSIDE))
            return
        for entry in folders.entries_of(source.path):
            inner = source._replace(path=Path(entry.path))
            if entry.is_dir(follow_symlinks=False):
                yield from self.files_under(inner)
            elif not os.path.isdir(entry.path):
                yield inner

    def load(self, source: FileToList, budget: Budget | None = None) -> None:
        """List a file that the agent loads as it stands: whole, or as far as its budget goes."""
        doc = self.read(source)
        if doc is None:
            return
        gauge = measure(doc, budget) if budget else None
        if gauge and gauge.cut:
            kept = "\n".join(doc.lines[: gauge.cut[0][0] - 1])
            self.add(source.because(f"It is over its limit, at {gauge}."), doc, kept, gauge.cut)
        else:
            self.add(source, doc, doc.text)

    def read(self, source: FileToList, limit: int = MAX_FILE_BYTES) -> Document | None:
        """Read a file. If that cannot or may not be done, list it with the cause."""
        if source.scope == "memory" and self._project and source.path.is_relative_to(self._project):
            source = source._replace(boundary=source.boundary or self._project)
        if source.is_outside and not self.follow_outside:
            self.add_unread(source.because(OUTSIDE))
            return None
        try:
            return _read_text(source.path, limit, self._disk.planned.get(source.path))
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
            self.add_unread(
                FileToList(file, scope).faulty(f"{error} Its settings are not applied.")
            )
            return {}

    def require_counts(self, file: Path, settings: object, *names: str) -> None:
        """List a settings file, if one of these limits is set in it and is no whole number."""
        for name in names:
            value = setting(settings, name)
            is_text = isinstance(value, str) and file.suffix != ".yaml"
            if is_text or not (value is None or re.fullmatch(r"\d{1,18}(?:\.0)?", str(value))):
                reason = f"{name} is not a whole number, so memtend cannot tell the limit."
                self.add_unread(FileToList(file, "user").faulty(reason))

    def _unread(self, source: FileToList) -> Loaded:
        path = Path(os.path.abspath(source.path))
        return Loaded(
            self.agent,
            path,
            source.when,
            source.reason,
            scope=source.scope,
            importer=source.importer,
            globs=source.globs,
            project=source.boundary,
            is_fault=source.is_fault,
        )


def _read_text(path: Path, limit: int, planned: bytes | None) -> Document:
    data = read(path.parent, path.name, limit) if planned is None else planned
    if data is None:
        raise Unreadable(f"{path.name} does not exist.")
    doc = Document(path.name, data)
    if "\0" in doc.text:
        raise Unreadable(f"{path.name} is binary, not text.")
    return doc
