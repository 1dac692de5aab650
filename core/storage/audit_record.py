"""What the user's agent has checked, and when. It holds only opaque keys and digests."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from memtend.core.errors import MemtendError

VERSION = 1


class Checked(NamedTuple):
    """One file, as it was when the agent read it."""

    digest: str
    day: str
    commit: str = ""  # The project's.
    sources: Mapping[str, str] = {}  # The digest of each file that it names or cites, by file key.
    lines: str = ""  # Of a long file: a short digest of each line, with its secrets masked.


class AuditRecord(NamedTuple):
    checked: Mapping[str, Mapping[str, Checked]] = {}  # By purpose, then by file key.
    agreed: tuple[str, ...] = ()  # A digest for each program that may be given this store.

    @property
    def last_day(self) -> str:
        """When the agent last checked whether anything is true. Empty if it never has."""
        return max((one.day for one in self.checked.get("truth", {}).values()), default="")

    def with_checked(self, purpose: str, files: Mapping[str, Checked]) -> "AuditRecord":
        merged = {**self.checked.get(purpose, {}), **files}
        return self._replace(checked={**self.checked, purpose: merged})

    def only_as_in(self, digests: Mapping[str, str]) -> "AuditRecord":
        """Without the digest of any version but these, since one could confirm a guess at it."""
        checked = {
            purpose: {key: one for key, one in files.items() if digests.get(key) == one.digest}
            for purpose, files in self.checked.items()
        }
        return self._replace(checked=checked)

    def to_bytes(self) -> bytes:
        checked = {
            purpose: {key: one._asdict() for key, one in files.items()}
            for purpose, files in self.checked.items()
        }
        return json.dumps({"version": VERSION, "checked": checked, "agreed": self.agreed}).encode()


def read_audit_record(file: Path) -> AuditRecord:
    """A damaged record counts as none, so that all is due again."""
    try:
        saved = json.loads(file.read_bytes())
        if saved["version"] > VERSION:
            message = "The record of audits was saved by a newer memtend."
            raise MemtendError(message, "Upgrade memtend.")
        checked = {
            purpose: {key: Checked(**fields) for key, fields in files.items()}
            for purpose, files in saved["checked"].items()
        }
        return AuditRecord(checked, tuple(saved["agreed"]))
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return AuditRecord()
