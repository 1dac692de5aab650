"""The guard: what no write may add to a store. Text that is already there never blocks an edit."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.layouts.shared.tombstones import (
    Blocked,
    Tombstone,
    find_blocked,
    is_record,
    tombstones,
)
from memtend.core.loading.generated import require_not_generated
from memtend.core.plan import Change, Plan
from memtend.core.text.encoding import decode
from memtend.core.text.names import CJK, is_prose, words
from memtend.core.text.secrets import find_secrets, secrets_of
from memtend.core.view import View

POINTER = "[kept in the password manager]"


class Violation(NamedTuple):
    rule: Literal["secret", "excluded-topic", "purged-subject"]
    what: str  # Safe to show: the kind of secret, the topic, or the tombstone's label.
    text: str  # What matched. It is never shown or saved.


class GuardRefusal(MemtendError):
    def __init__(self, violation: Violation) -> None:
        rule, what, _ = self.violation = violation
        self.code = rule
        if rule == "secret":
            message = f"That looks like {what}, and memory files are plain text."
            hint = f"Store a pointer instead, such as “{POINTER}”. If it is safe, use --override."
        elif rule == "excluded-topic":
            message = f"“{what}” is an excluded topic."
            hint = "See `excluded_topics` in config.yaml."
        else:
            message = f"That names a subject that was purged ({what})."
            hint = f"To allow it again: memtend lift {what}"
        super().__init__(message, hint)
        self.use_pointer = False  # The person has asked for `with_pointer`.

    def with_pointer(self, draft: str) -> str:
        """The draft with a pointer in the secret's place."""
        return draft.replace(self.violation.text, POINTER)


class Guard:
    def __init__(self, view: View) -> None:
        self._view = view

    def check(self, plan: Plan) -> None:
        """Refuse a Plan by which a violation arrives in a file, from wherever it comes."""
        self._refuse_changing_records(plan)
        if plan.kind != "do" or plan.copies:
            return
        for change in plan.changes:
            if os.path.isabs(change.path):
                require_not_generated(Path(change.path), change.before)
        changes = [
            change
            for change in plan.changes
            if is_prose(change.path) and not is_record(self._view, change.path)
        ]
        # Whole files are read: a name may wrap onto an old line, and a cell needs its heading.
        violations_after = [self._violations_in(change.path, change.after) for change in changes]
        if not any(violations_after):
            return
        olds = [self._violations_in(c.source or c.path, c.before) for c in changes]
        existing = {violation for old in olds for violation in old}
        for change, old, new in zip(changes, olds, violations_after, strict=True):
            for violation in new - old:
                if change.upkeep and violation in existing:
                    continue  # An index row repeats what its entry said already.
                if violation.rule != "secret" or not (plan.overrides or violation in old):
                    raise GuardRefusal(violation)

    def _refuse_changing_records(self, plan: Plan) -> None:
        """Refuse to treat our records as entries. One may be put back, or have a link mended."""
        if plan.kind != "do" or plan.lifts:
            return
        for change in plan.changes:
            old = change.source or change.path
            if is_record(self._view, old):
                is_mended = change.upkeep and change.action == "edit"
                if not is_mended and change.action != "create":
                    raise _record_refusal(old)
            elif is_record(self._view, change.path) and not old.endswith(
                posixpath.basename(change.path)
            ):
                raise _record_refusal(change.path)

    def _violations_in(self, path: str, data: bytes | None) -> Counter[Violation]:
        name = os.path.basename(path) if os.path.isabs(path) else path
        texts = () if data is None else (name, decode(data))
        return Counter(violation for text in texts for violation in self.violations(text))

    def violations(self, text: str) -> Iterator[Violation]:
        """Find the violations in a text. Those that cannot be overridden come first."""
        for label, letters, _ in self.find_purged(text):
            yield Violation("purged-subject", label, letters)
        spaced = " ".join(words(text)) if self._topics else ""
        for topic, pattern in self._topics.items():
            yield from (Violation("excluded-topic", topic, topic) for _ in pattern.finditer(spaced))
        for kind, start, end in find_secrets(text):
            yield Violation("secret", kind, text[start:end])

    def find_purged(self, text: str) -> Iterator[Blocked]:
        if self._key:
            yield from find_blocked(self._key, self.tombstones, text)

    @cached_property
    def tombstones(self) -> list[Tombstone]:
        return tombstones(self._view)

    @cached_property
    def _key(self) -> bytes | None:
        return self._view.key() if self.tombstones else None

    @property
    def foreign(self) -> list[Tombstone]:
        """The tombstones that this key did not make, and so cannot enforce."""
        key = self._key
        return [
            tombstone
            for tombstone in self.tombstones
            if tombstone.blocked and not (key and any(p.length(key) for p in tombstone.prints))
        ]

    @cached_property
    def _topics(self) -> dict[str, re.Pattern[str]]:
        patterns = {}
        for topic in self._view.layout.settings(self._view).excluded_topics:
            phrase = re.escape(" ".join(words(topic)).removesuffix("s"))
            if phrase:
                unspaced = re.search(f"[{CJK}]", phrase)
                patterns[topic] = re.compile(phrase if unspaced else rf"\b{phrase}(e?s)?\b")
        return patterns


def _record_refusal(path: str) -> MemtendError:
    message = f"{path} is memtend's record of purges, and not an entry."
    return MemtendError(message, "To allow a purged subject again, use `memtend lift`.")


def removed_secrets(changes: Sequence[Change]) -> list[str]:
    """The secrets that some changes take out. The journal keeps them, so that undo can work."""
    old = secrets_of(*(change.before for change in changes if is_prose(change.path)))
    left = "\n".join(decode(change.after or b"") for change in changes) if old else ""
    return [value for value in dict.fromkeys(old) if value not in left]
