"""What the review remembers: when it last ended, and what not to ask. It holds only opaque keys."""

import json
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.text.card import digest

VERSION = 1
_MOST_USES = 7
NEVER = "9999-12-31"
_CADENCE_DAYS = {"weekly": 7, "monthly": 30}


class ReviewState(NamedTuple):
    """Dates are ISO, or empty."""

    ended: str = ""
    monthly: str = ""  # When a review with the monthly checks last ended.
    muted: dict[str, str] = {}  # noqa: RUF012  # A finding's key, and the day when it may come back.
    skipped: tuple[str, ...] = ()  # In the review that is under way,
    settled: dict[str, int] = {}  # noqa: RUF012  # and how many it has settled, by kind.
    uses: dict[str, list[str]] = {}  # noqa: RUF012  # By a file's key: the last days it was opened.

    def is_due(self, cadence: str, today: date) -> bool:
        days = _CADENCE_DAYS.get(cadence)
        return days is not None and self.ended <= str(today - timedelta(days))

    def is_monthly(self, today: date) -> bool:
        return self.monthly <= str(today - timedelta(28))

    def is_muted(self, key: str, today: date) -> bool:
        return self.muted.get(key, "") > str(today)

    def used(self, file: str, today: date) -> "ReviewState":
        days = sorted({*self.uses.get(file, ()), str(today)})[-_MOST_USES:]
        return self._replace(uses=self.uses | {file: days})

    def only_about(self, files: set[str]) -> "ReviewState":
        """Without any key of a file that has gone."""
        return self._replace(
            muted={key: day for key, day in self.muted.items() if key.partition("-")[0] in files},
            skipped=tuple(key for key in self.skipped if key.partition("-")[0] in files),
            uses={key: days for key, days in self.uses.items() if key in files},
        )

    def to_bytes(self) -> bytes:
        return json.dumps({"version": VERSION, **self._asdict()}).encode()


def read_review_state(file: Path) -> ReviewState:
    try:
        fields = json.loads(file.read_bytes())
        if fields.pop("version") > VERSION:
            raise MemtendError(
                "The review's state was saved by a newer memtend.", "Upgrade memtend."
            )
        return ReviewState(**{**fields, "skipped": tuple(fields["skipped"])})
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return ReviewState()


def file_key(path: str) -> str:
    return digest(path.encode(errors="replace"))[:16]
