"""What needs the person in a store, from cheap facts alone: no git, and no search index.

A shell may ask at every prompt, so the answer is kept, and the review is imported only to renew it.
"""

import os
from collections.abc import Iterable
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
    view, state = broker.view, broker.dirs.state_of(broker.root)
    files = sorted((path, card.digest) for path, card in view.cards.items())
    inputs = _VERSION, view.today, files, _stamps(str(state / name) for name in _STATE)
    watched, stamps, counts = broker.results.read("needs", inputs) or ((), None, ())
    if _stamps(watched) == stamps:
        return Needs(*counts)
    broker.include_instructions()
    watched = _files_beside(broker)
    stamps, needs = _stamps(watched), _count(broker)
    broker.results.write("needs", inputs, (watched, stamps, tuple(needs)))
    return needs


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


def _files_beside(broker: Broker) -> list[str]:
    """What the counts rest on beside the entries, with the folders in which more could appear."""
    from memtend.core.agents.instructions import start_folder

    files = [str(one.path) for one in broker.loaded or ()]
    files.append(str(broker.root / broker.layout.settings(broker.view).file))
    folders = [*map(os.path.dirname, files), str(start_folder(broker.layout, broker.dirs.home))]
    return sorted({*files, *folders})


def _stamps(paths: Iterable[str]) -> list[tuple[int, int, int] | None]:
    stamps: list[tuple[int, int, int] | None] = []
    for path in paths:
        try:
            status = os.stat(path)
            stamps.append((status.st_mtime_ns, status.st_size, status.st_ino))
        except OSError:
            stamps.append(None)
    return stamps
