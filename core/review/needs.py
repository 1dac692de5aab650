"""What needs the person in a store, from cheap facts alone: no git, and no search index.

A shell may ask at every prompt, so the answer is kept, and the review is imported only to renew it.
"""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from memtend.core.broker import Broker
from memtend.core.text.names import counted

_VERSION = 2  # Raise it whenever the same store could give other counts.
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


def needs_of(broker: Broker, told: set[str] | None = None) -> Needs:
    """For a sum of stores, give one `told` for all: a file that they share then counts once."""
    broker.include_instructions()
    view, state = broker.view, broker.dirs.state_of(broker.root)
    cards = [*view.cards.values(), *view.instructions.values()]
    files = sorted((card.path, card.digest) for card in cards)
    loads = [(str(one.path), one.when, one.cut, one.reason) for one in view.loaded]
    others = [view.root / view.layout.settings(view).file, *(state / name for name in _STATE)]
    inputs = _VERSION, view.today, files, loads, list(map(_stamp, others))
    questions = broker.results.read("needs", inputs)
    if questions is None:
        questions = _questions(broker)
        broker.results.write("needs", inputs, questions)
    needs = Needs(**Counter(name for name, key in questions if key not in (told or ())))
    if told is not None:
        told.update(key for _, key in questions if key)
    return needs


def _questions(broker: Broker) -> list[tuple[str, str]]:
    """Each one's field of Needs, and its key if other stores may have it too."""
    from memtend.core.review import kinds
    from memtend.core.review.diary_notes import count_open_items
    from memtend.core.review.session import Review

    review = Review(broker, with_git=False)
    counted_kinds = [
        ("secrets", kinds.SECRETS),
        ("came_back", kinds.CAME_BACK),
        *(("cut", kind) for kind in kinds.CUT),
        ("proposals", kinds.PROPOSALS),
        ("changes", kinds.AGENT_CHANGES),
    ]
    questions = [
        (name, item.finding.key if item.is_shared else "")
        for name, kind in counted_kinds
        for item in review.items(kind)
    ]
    return questions + [("inbox", "")] * count_open_items(broker)


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
