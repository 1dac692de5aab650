"""What changed in the last week, for a first review, which has no snapshot to compare with."""

import contextlib
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from memtend.core.errors import Unreadable
from memtend.core.plan import Change
from memtend.core.project.git import Repository, matches_blob
from memtend.core.project.git_process import GitError
from memtend.core.storage import folder
from memtend.core.storage.journal import Journal
from memtend.core.text.card import Card
from memtend.core.text.names import counted, is_markdown

_MOST_CHANGES = 15


class LastWeek(NamedTuple):
    """Where a change is known by its date alone, its `before` equals its `after`."""

    changes: list[Change]
    unknown: str = ""  # Why git could not tell it all, as a clause.


def find_last_week(journal: Journal, cards: dict[str, Card], today: date) -> LastWeek:
    """Find others' changes by git, or else by the entries' dates."""
    ours = {change.path for operation in journal.operations() for change in operation.changes}
    finder = _Finder(journal.root, cards, today - timedelta(7), ours)
    repository = Repository.around(journal.root)
    if repository is None:
        return LastWeek(finder.by_date())
    try:
        return finder.by_git(repository)
    except GitError as error:
        return LastWeek(finder.by_date(), str(error))


class _Finder(NamedTuple):
    root: Path
    cards: dict[str, Card]
    since: date
    ours: set[str]  # The files that were changed through memtend.

    def by_date(self) -> list[Change]:
        recent = [path for path, card in self.cards.items() if card.updated >= str(self.since)]
        if len(recent) > max(3, len(self.cards) // 2):  # The dates are those of a copy or a clone.
            return []
        entries = [path for path in recent if self.cards[path].role != "index"]
        return [Change(path, now, now) for path, now in self._read_newest(entries).items()]

    def by_git(self, repository: Repository) -> LastWeek:
        old_files = repository.files_at(self._commit_of_a_week_ago(repository))
        paths = self._changed_paths(repository, old_files)
        converted = repository.converted_files(paths) & old_files.keys()
        changes = []
        for path, now in self._read_newest([p for p in paths if p not in converted]).items():
            before = None
            if path in old_files:
                before = repository.read_blob(old_files[path], folder.MAX_FILE_BYTES)
            changes.append(Change(path, before, now))
        if not converted:
            return LastWeek(changes)
        changes += [change for change in self.by_date() if change.path in converted]
        unknown = f"git keeps {counted(len(converted), 'file')} through a filter, which is not run"
        return LastWeek(changes[:_MOST_CHANGES], unknown)

    def _commit_of_a_week_ago(self, repository: Repository) -> str:
        if repository.head() is None:
            raise GitError("the git repository has no commits yet")
        commit = repository.last_commit_before(self.since)
        if commit is not None:
            return commit
        if repository.is_shallow():
            raise GitError("this shallow clone does not reach back a week")
        raise GitError("git has no commit of this folder that is a week old")

    def _changed_paths(self, repository: Repository, old_files: dict[str, str]) -> list[str]:
        """Compare the work tree with a commit's files. `git diff` would run filters to do so."""
        tracked = repository.files_at("HEAD")
        not_checked_out = tracked.keys() - self.cards.keys() if repository.is_sparse() else set()
        known = old_files.keys() | tracked.keys() | repository.files_not_ignored()
        changed = []
        for path in sorted(filter(is_markdown, known - not_checked_out)):
            if not self._belongs_to_store(path):
                continue
            with contextlib.suppress(Unreadable):
                now = folder.read(self.root, path)
                if path not in old_files:
                    is_changed = now is not None and not (self.root / path).is_symlink()
                else:
                    is_changed = now is None or not matches_blob(now, old_files[path])
                if is_changed:
                    changed.append(path)
        return changed

    def _belongs_to_store(self, path: str) -> bool:
        """Whether it is a file of the store, or may have been one. A commit can name any path."""
        if path in self.cards:
            return True
        return not {"", ".."} & set(path.split("/")) and not (self.root / path).exists()

    def _read_newest(self, paths: list[str]) -> dict[str, bytes | None]:
        """Read the few files to show: deleted ones first, then the newest."""

        def last_changed(path: str) -> str:
            return self.cards[path].updated if path in self.cards else str(date.max)

        theirs = [path for path in paths if path not in self.ours]
        files = {}
        for path in sorted(theirs, key=last_changed, reverse=True)[:_MOST_CHANGES]:
            with contextlib.suppress(Unreadable):
                files[path] = folder.read(self.root, path)
        return files
