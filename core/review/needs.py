"""What needs the person in a store, from cheap facts alone: no git, and no search index.

A shell may ask at every prompt, so the answer is kept, and the review is imported only to renew it.
"""

from pathlib import Path
from typing import NamedTuple

from memtend.core.broker import Broker
from memtend.core.text.names import counted

_VERSION = 1  # Raise it whenever the same store could give other counts.
_STATE = ("review.json", "proposals.json", "journal", "snapshots")


class Needs(NamedTuple):
    """How many questions the review has of each of its first kinds."""

    secrets: int = 0
    cut: int = 0
    came_back: int = 0
    proposals: int = 0
    changes: int = 0
    inbox: int = 0

    def phrases(self) -> list[str]:
        """In order of harm. They quote nothing, so they are safe in a prompt."""
        said = (
            (self.secrets, counted(self.secrets, "secret")),
            (self.came_back, f"{counted(self.came_back, 'correction')} came back"),
            (self.cut, f"{counted(self.cut, 'file')} cut or not loaded"),
            (self.proposals, counted(self.proposals, "proposal")),
            (self.changes, counted(self.changes, "change")),
            (self.inbox, f"inbox {self.inbox:,}"),
        )
        return [phrase for count, phrase in said if count]


def needs_of(broker: Broker) -> Needs:
    broker.include_instructions()
    view, state = broker.view, broker.dirs.state_of(broker.root)
    cards = [*view.cards.values(), *view.instructions.values()]
    files = sorted((card.path, card.digest) for card in cards)
    loads = [(str(one.path), one.when, one.cut, one.reason) for one in view.loaded]
    others = [view.root / view.layout.settings(view).file, *(state / name for name in _STATE)]
    inputs = _VERSION, view.today, files, loads, list(map(_stamp, others))
    counts = broker.results.read("needs", inputs)
    if counts is None:
        counts = tuple(_count(broker))
        broker.results.write("needs", inputs, counts)
    return Needs(*counts)


def _count(broker: Broker) -> Needs:
    from memtend.core.review import kinds
    from memtend.core.review.diary_notes import count_open_items
    from memtend.core.review.session import Review

    review = Review(broker, with_git=False)

    def count(*of: kinds.ReviewKind) -> int:
        return sum(len(list(review.items(kind))) for kind in of)

    return Needs(
        secrets=count(kinds.SECRETS),
        came_back=count(kinds.CAME_BACK),
        cut=count(*kinds.CUT),
        proposals=count(kinds.PROPOSALS),
        changes=count(kinds.AGENT_CHANGES),
        inbox=count_open_items(broker),
    )


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
