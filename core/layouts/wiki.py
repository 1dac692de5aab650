"""What a layout with a wiki offers: pages compiled from its entries, and what goes with them."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from memtend.core.draft import Draft
from memtend.core.finding import Evidence
from memtend.core.view import View

# Given an entity's name and its facts, the pairs that cannot both be true.
Clashes = Callable[[View, str, Sequence[Evidence]], Iterable[tuple[Evidence, Evidence]]]


class Due(NamedTuple):
    """A page that is proposed, or out of date. `path` is the page, or else the entity's entry."""

    entity: str
    path: str
    why: str


class Dispute(NamedTuple):
    """A recorded contradiction. A side has no fact if its source does not say it in those words."""

    id: str
    entity: str
    sides: tuple[Evidence, Evidence]
    values: tuple[str, str]
    waiting: bool  # It is snoozed or ignored.
    path: str  # Where it is recorded.


class Wiki(Protocol):
    """What writes on a draft returns the summary."""

    def index(self, draft: Draft) -> str: ...

    def compile(self, draft: Draft, entity: str, clashes: Clashes) -> str: ...

    def retire(self, draft: Draft, paths: Sequence[str], force: bool) -> str: ...

    def audit(self, draft: Draft, text: str) -> str: ...

    def dismiss(self, draft: Draft, id: str, ignore: bool) -> str: ...

    def due(self, view: View) -> list[Due]: ...

    def retirable(self, view: View) -> dict[str, str]:
        """The entries that may be retired, each with the page that covers it."""

    def disputes(self, view: View) -> list[Dispute]: ...
