"""An audit's proposals and citations, as they wait in our state. They are an agent's words."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.storage import disk
from memtend.core.storage.journal import Journal
from memtend.core.text.ref import Ref

VERSION = 3

Verdict = Literal[
    "changed", "false", "conflict", "unsure", "holds", "shorter", "new", "file", "finished", "same"
]


class Edit(NamedTuple):
    path: str
    quote: str  # Empty where `text` is a new fact.
    text: str | None  # None where the verdict changes no words.
    line: int | None = None
    within: str = ""  # Only in version 1: its line, if the quote stood in several places.
    # The statements in which the quote starts and ends, with secrets masked. Version 1 has none.
    judged: tuple[Ref, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"judged": [ref._asdict() for ref in self.judged]}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Edit":
        refs = (Ref(**one | {"context": tuple(one["context"])}) for one in fields.get("judged", ()))
        return cls(**fields)._replace(judged=tuple(refs))


class Citation(NamedTuple):
    """One piece of evidence. `where` is a path or a commit's id."""

    kind: Literal["file", "entry", "commit", "absent", "missing"]
    where: str
    quote: str = ""


class Proposal(NamedTuple):
    """In `file`, the first edit points to the item, and a second to the fact that it replaces."""

    id: str
    verdict: Verdict
    why: str
    edits: tuple[Edit, ...]
    evidence: tuple[Citation, ...]
    day: str  # When it was proposed.
    operation: int | None = None  # The one that accepted it.
    # Version 3 has added these.
    by: str = ""  # The program that memtend asked, if it did.
    entry: str = ""  # The one that is `finished`, or the `same` as another.
    into: str = ""  # That other; or an item's home, which is empty if the item is dropped.
    text: str = ""  # Other words for the item.
    title: str = ""  # For its home, if that has to be made.
    seen: str = ""  # A digest of what those entries said, if its edits or its verdict rest on that.
    homes: tuple[str, ...] = ()  # The entries that it adds to, of those that were there.

    @property
    def path(self) -> str:
        return self.entry or self.edits[0].path

    @property
    def paths(self) -> list[str]:
        return [*filter(None, [self.entry, self.into]), *(edit.path for edit in self.edits)]

    def texts(self) -> Iterator[str]:
        """Everything in it that could name someone."""
        yield from (self.why, self.entry, self.into, self.text, self.title)
        for edit in self.edits:
            yield from (edit.path, edit.quote, edit.text or "", edit.within)
            for ref in edit.judged:
                yield from (ref.text, *ref.context)
        for citation in self.evidence:
            yield from (citation.where, citation.quote)

    def to_json(self) -> dict[str, Any]:
        edits = [edit.to_json() for edit in self.edits]
        evidence = [citation._asdict() for citation in self.evidence]
        return self._asdict() | {"edits": edits, "evidence": evidence}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Proposal":
        edits = tuple(map(Edit.from_json, fields["edits"]))
        evidence = tuple(Citation(**one) for one in fields["evidence"])
        return cls(**fields)._replace(
            edits=edits, evidence=evidence, homes=tuple(fields.get("homes", ()))
        )


class Proposals:
    """Whatever writes here must hold the journal's lock."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._file = journal, journal.state / "proposals.json"

    def all(self) -> list[Proposal]:
        """Oldest first. One that was accepted, and then undone, has no `operation`."""
        proposals = self._saved()
        if not any(one.operation for one in proposals):
            return proposals
        void = {*self._undone(), self._journal.next_id()}
        return [p._replace(operation=None) if p.operation in void else p for p in proposals]

    def update(self, change: Callable[[list[Proposal]], Sequence[Proposal]]) -> None:
        saved = {"version": VERSION, "proposals": [one.to_json() for one in change(self._saved())]}
        self._journal.save(self._file, json.dumps(saved).encode())

    def note_next_operation(self, accepted: Sequence[str]) -> None:
        """Note which proposals the next operation accepts, before it begins.

        The note counts once the journal has that operation, so a crash cannot part the two. A note
        that was left by one which never finished is taken back.
        """
        try:
            old = self._saved()
        except MemtendError:
            if accepted:
                raise
            return  # A damaged file of proposals must not stop other writes.
        next_id = self._journal.next_id() if old else 0
        new = [one._replace(operation=None) if one.operation == next_id else one for one in old]
        new = [one._replace(operation=next_id) if one.id in accepted else one for one in new]
        if new != old:
            self.update(lambda _: new)

    def ids_without(self, is_purged: Callable[[Proposal], bool]) -> list[str]:
        """The ids of those that a purge may leave. What cannot be read cannot be shown clean."""
        try:
            return [one.id for one in self._saved() if not is_purged(one)]
        except MemtendError:
            return []

    def keep_only(self, ids: Sequence[str]) -> None:
        if ids:
            self.update(lambda old: [one for one in old if one.id in ids])
        elif self._file.exists():
            disk.remove(self._file)

    def _saved(self) -> list[Proposal]:
        try:
            saved = json.loads(self._file.read_bytes())
            if saved["version"] > VERSION:
                raise MemtendError(
                    "The proposals were saved by a newer memtend.", "Upgrade memtend."
                )
            return [Proposal.from_json(fields) for fields in saved["proposals"]]
        except FileNotFoundError:
            return []
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            message = f"The audit's proposals cannot be read from {self._file}."
            raise MemtendError(message, "Delete that file to start without them.") from None

    def _undone(self) -> set[int]:
        """The operations that have been undone, and not redone."""
        first: dict[int, int] = {}  # For an undo or a redo: the operation that began its chain.
        undone: set[int] = set()
        for operation in self._journal.operations():
            if operation.reverts:
                first[operation.id] = first.get(operation.reverts, operation.reverts)
                undone ^= {first[operation.id]}
        return undone
