"""How old a file or a line is, and how that is known. A fresh clone makes nothing new."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.project.blame import Blame, blame, last_changes, line_key
from memtend.core.project.git import Repository, matches_blob
from memtend.core.project.git_process import GitError
from memtend.core.project.patches import Commit
from memtend.core.storage import folder
from memtend.core.storage.journal import Journal
from memtend.core.text.card import Card
from memtend.core.text.dates import day_of, first_date
from memtend.core.text.document import Document
from memtend.core.text.encoding import decode, split_lines
from memtend.core.text.facts import Fact


class Age(NamedTuple):
    """When a line was written. If that is not `exact`, it may be older."""

    time: int  # In seconds.
    basis: str  # How it is known, to follow the words “going by”.
    exact: bool
    commit: str = ""

    @property
    def day(self) -> str:
        return day_of(self.time)


def days_by_git(root: Path, cards: Mapping[str, Card]) -> dict[Card, str]:
    """Find the day of the last commit, for each committed file that is still dated by its mtime."""
    undated = {path: card for path, card in cards.items() if card.digest and not card.committed}
    repository = Repository.around(root) if undated else None
    if repository is None or repository.head() is None:
        return {}
    blobs, unchanged = repository.files_at("HEAD"), []
    for path in undated.keys() & blobs.keys():
        with contextlib.suppress(MemtendError):
            if matches_blob(folder.read(root, path) or b"", blobs[path]):
                unchanged.append(path)
    commits = last_changes(repository, unchanged) if unchanged else {}
    return {undated[path]: day_of(commit.time) for path, commit in commits.items()}


class LineAges:
    """Dates a line by its own date; else by git; else by the snapshots and its file's date."""

    def __init__(self, journal: Journal, card: Callable[[str], Card | None]) -> None:
        self._journal, self._card = journal, card
        self._repository = Repository.around(journal.root)
        self._first_seen: dict[str, dict[str, Age]] = {}
        self.unknown = ""  # Why git could not date the lines, as a clause.

    def of(self, doc: Document, rows: range, fact: Fact | None = None) -> Age:
        """The age of the text in these rows, which is that of its newest line."""
        if fact and fact.date:
            day = max(fact.date, fact.notes.get("rechecked", ""), fact.notes.get("corrected", ""))
            return _on_day(day, "its own date", exact=True)
        lines = [doc.lines[row] for row in rows if doc.lines[row].strip()]
        known = self._blame_of(doc.path)
        commits = [known.get(line_key(line.encode(errors="replace"))) for line in lines]
        if commits and all(commits):
            return self._by_commit(max(filter(None, commits), key=lambda commit: commit.time))
        return min(self._latest_possible(doc, rows, lines, is_tracked=bool(known)))

    def _by_commit(self, commit: Commit) -> Age:
        if commit.is_first and self._is_shallow:
            return Age(commit.time, "the oldest commit of this shallow clone", False, commit.id)
        return Age(commit.time, "git's blame", True, commit.id)

    def _latest_possible(
        self, doc: Document, rows: range, lines: list[str], is_tracked: bool
    ) -> Iterable[Age]:
        """Yield the times by which the text must have been there. The earliest says the most."""
        seen = [self._first_seen_in(doc.path).get(line.strip()) for line in lines]
        if seen and all(seen):
            yield max(filter(None, seen))
        if not is_tracked:  # Otherwise git shows that the line is newer than such dates.
            yield from _stated_ages(doc, rows.start)
        card = self._card(doc.path)
        if card and card.committed:  # Git knows the file, but not in this encoding.
            yield _on_day(card.changed, "its file's last commit")
        try:
            modified = (self._journal.root / doc.path).stat().st_mtime
        except OSError:
            modified = datetime.now().timestamp()
        yield Age(int(modified), "its file's last change", exact=False)

    def _blame_of(self, path: str) -> dict[bytes, Commit]:
        """An instruction file has an absolute path, and may lie in another repository."""
        file = Path(path)
        if file.is_absolute() and path not in self._blame:
            repository, self._blame[path] = Repository.around(file.parent), {}
            with contextlib.suppress(GitError):
                if repository and repository.head():
                    self._blame[path] = blame(repository, file.name).get(file.name, {})
        return self._blame.get(path, {})

    @cached_property
    def _blame(self) -> Blame:
        try:
            return blame(self._repository) if self._repository and self._repository.head() else {}
        except GitError as error:
            self.unknown = str(error)
            return {}

    @cached_property
    def _is_shallow(self) -> bool:
        with contextlib.suppress(GitError):
            return self._repository is not None and self._repository.is_shallow()
        return True

    @cached_property
    def _snapshots(self) -> list[tuple[str, dict[str, str]]]:
        return [(snapshot.time, snapshot.files) for snapshot in self._journal.snapshots.all()]

    def _first_seen_in(self, path: str) -> dict[str, Age]:
        """Date each line of this file by the first snapshot that has it."""
        if path not in self._first_seen:
            seen = self._first_seen[path] = {}
            versions: dict[str, str] = {}
            for when, files in self._snapshots:
                if path in files:
                    versions.setdefault(files[path], when)
            for blob, when in versions.items():
                with contextlib.suppress(MemtendError, OSError):
                    age = self._age_of_version(blob, when)
                    for line in split_lines(decode(self._journal.blob(blob) or b"")):
                        seen.setdefault(line.strip(), age)
        return self._first_seen[path]

    def _age_of_version(self, blob: str, snapshot_time: str) -> Age:
        """A snapshot gives each blob the mtime of its file."""
        taken = int(datetime.fromisoformat(snapshot_time).timestamp())
        changed = int((self._journal.blobs / blob).stat().st_mtime)
        if day_of(changed) < day_of(taken):
            return Age(changed, "the file's date in the first snapshot that has it", exact=False)
        return Age(taken, "the first snapshot that has it", exact=False)


def _stated_ages(doc: Document, row: int) -> Iterable[Age]:
    """Yield the date that the nearest dated heading gives, or else the file's own."""
    above = [section.title for section in (doc.heading, *doc.sections_around(row)) if section]
    if day := next(filter(None, map(first_date, reversed(above))), None):
        yield _on_day(day, "the date in its heading")
        return
    for name in ("updated", "modified", "date", "created"):
        if day := first_date(doc.field(name)):
            yield _on_day(day, f"its file's “{name}”")
            return


def _on_day(day: str, basis: str, *, exact: bool = False) -> Age:
    """A day counts from its start, so that all that happened on it may be later than the line."""
    start = datetime.combine(max(date.fromisoformat(day), date(1971, 1, 1)), time())
    return Age(int(start.timestamp()), basis, exact)
