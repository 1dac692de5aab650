"""The Check: a function that looks at a store and yields Findings."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memtend.core.finding import Finding
from memtend.core.plan import Change
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.passed_files import PassedFiles
from memtend.core.text.document import Document
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.project.work_tree import WorkTree
    from memtend.core.storage.ages import LineAges
    from memtend.core.storage.own_changes import OwnChanges
    from memtend.core.storage.proposals import Proposal

Remembered = Callable[[str, View, object, Callable[[], list[Finding]]], list[Finding]]


class Topic(StrEnum):
    """The heading under which the review asks a check's findings. The values are stored."""

    CAME_BACK = "Came back"
    PROPOSALS = "Proposals"
    FINISHED = "Finished"
    SUSPECTS = "Still true?"
    AGENT_CHANGES = "What the agents did"
    INBOX = "Inbox"
    BUILT_IN_MEMORY = "Built-in memory"
    CONFLICTS = "Conflicts"
    DUPLICATES = "Duplicates"
    OPEN_LOOPS = "Open loops"
    STALE = "Stale facts"
    LIFECYCLE = "Lifecycle"
    PROCEDURES = "Procedures"
    WIKI = "Wiki"
    GROWTH = "Growth"
    REPEATS = "Tidying"
    HEALTH = "Health"  # These also run on `memtend check`, and live in the browser.


class CheckContext(NamedTuple):
    """All that a check may look at. A health check gets only `view` and `paths`."""

    view: View
    paths: Sequence[str] | None = None  # The files that `documents` gives, if not all.
    # Gives each entry's cosine with a text, if search by meaning is ready. It never waits for that.
    nearness: Callable[[str], Mapping[str, float]] = lambda text: {}
    # Gives what others did since the last review, and why git could not tell it all, if so.
    external_changes: Callable[[], tuple[list[Change], str]] = lambda: ([], "")
    own_changes: "OwnChanges | None" = None
    uses: Mapping[str, Sequence[str]] = {}  # The last days on which a person opened each file.
    last_review: str = ""  # An ISO date.
    project: Path | None = None  # The project that the store is about.
    dirs: AppDirs | None = None
    passed_files: PassedFiles | None = None
    # What the health check has found in each View, since several kinds of a review draw on it.
    health: dict[View, list[Finding]] | None = None
    # Takes a name, a View, what else the result depends on, and the work. It caches the result.
    remembered: Remembered = lambda name, view, inputs, find: find()
    line_ages: "Callable[[], LineAges] | None" = None
    is_muted: Callable[[str], bool] = lambda key: False
    muted: Mapping[str, str] = {}  # As in `ReviewState`.
    proposals: Callable[[], "Sequence[Proposal]"] = lambda: ()  # Of audits: all that are kept.
    work_tree: "WorkTree | None" = None  # The files to compare the store with.

    def documents(self) -> Iterator[Document]:
        """The store's files to check, by path. One that cannot be read is left out."""
        return self.view.documents(sorted(self.view.cards) if self.paths is None else self.paths)

    def all_documents(self) -> Iterator[Document]:
        """Those, and the instruction files: for a check of what any agent may read."""
        yield from self.documents()
        yield from self.view.documents(self.view.instructions)


class Check(NamedTuple):
    """One thing to look for. `checks/` and `review/` have a registry, and a Layout may add its own.

    A health check that judges each file alone should give `per_file`, and read its files from
    `context.documents()`. Files in which it found nothing are then skipped until they change.
    `per_file` returns all else that the result depends on, such as a setting.
    """

    id: str
    find: Callable[[CheckContext], Iterable[Finding]]
    topic: Topic = Topic.HEALTH
    per_file: Callable[[View], object] | None = None


def file_alone(view: View) -> None:
    """For `Check.per_file`, where the result depends on nothing but the file's path and bytes."""
