"""What the review's checks have to work with, beside the View."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from memtend.core.search.hits import Hit
from memtend.core.view import View


class CheckContext(NamedTuple):
    view: View
    search: Callable[[str, int], list[Hit]]  # Ranked, with a limit. It never waits for the index.
    uses: Mapping[str, Sequence[str]]  # The last days on which each file was opened through us.
    last_review: str  # An ISO date, or empty.
    user: Path  # The user's home folder.
