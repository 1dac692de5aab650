"""The Plan: a change to a store as a value. Preview, apply, log and undo all work on it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from memtend.core.errors import Clash
from memtend.core.text.encoding import decode, encode, merge_text, split_lines

if TYPE_CHECKING:
    from memtend.core.text.ref import Ref

Kind = Literal["do", "undo", "redo", "purge"]


def action_of(before: object, after: object, source: str | None) -> str:
    if source:
        return "move"
    if after is None:
        return "delete"
    return "create" if before is None else "edit"


class Change(NamedTuple):
    """One file's change. `before` is what the plan saw; None means that there is no file."""

    path: str
    before: bytes | None
    after: bytes | None
    source: str | None = None  # Where the file moves from.
    upkeep: bool = False  # It is bookkeeping. The journal stores it under this name.
    mode: int | None = None  # With `link`: what a file that is brought back was.
    link: str | None = None

    @property
    def action(self) -> str:
        return action_of(self.before, self.after, self.source)

    def inverse(self) -> "Change":
        path, source = (self.source, self.path) if self.source else (self.path, None)
        return self._replace(path=path, source=source, before=self.after, after=self.before)

    def onto(self, current: bytes | None) -> "Change":
        """This change, made to the file as it is now, keeping what another writer did to it."""
        if current == self.before or (current == self.after and not self.source):
            return self._replace(before=current)
        name, hint = self.source or self.path, "Nothing was changed."
        if current is None or self.before is None or self.after is None:
            what = "changed" if self.before else "created"
            if current is None:
                what = "deleted"
            raise Clash(f"Someone else has {what} {name} in the meantime.", hint)
        base, ours, theirs = map(decode, (self.before, self.after, current))
        text, clean = merge_text(base, ours, theirs, self.upkeep)
        if not clean:
            raise Clash(f"Someone else has changed the same lines of {name}.", hint)
        return self._replace(before=current, after=encode(text, current, name))

    def diff(self, context: int = 2) -> Iterator[str]:
        """Unified diff lines, without the file header."""
        old, new = (split_lines(decode(data or b"")) for data in (self.before, self.after))
        import difflib

        lines = difflib.unified_diff(old, new, lineterm="", n=context)
        return (line for i, line in enumerate(lines) if i >= 2)


class Correction(NamedTuple):
    """Say `text` in place of the words that a Ref means. An empty text removes them."""

    ref: "Ref"
    text: str
    was_true: bool = False  # If so, a fact is superseded. If not, only its words change.


class Ending(NamedTuple):
    """A belief that a Plan ends. `also` would end it in the other places known to hold it."""

    correction: Correction
    also: tuple[Correction, ...] = ()


class Eraser(Protocol):
    """What a purge takes out of the old versions that we hold."""

    spares_live: bool  # A version that is also on disk may stay as it is.

    def learn(self, changes: Sequence[Change]) -> None:
        """See one operation, or one old version. All come, newest first, before any erasing."""

    def names(self, text: str) -> bool:
        """Whether a path or summary gives the subject away."""

    def erase(self, path: str, data: bytes) -> bytes | None:
        """An old version without the purged text, or None if nothing of it may stay."""


class Plan(NamedTuple):
    """Changes to files, worked out but not yet made. `Broker.apply` makes all of them, or none.

    Each Change holds the bytes that its file had when it was planned, so a Plan can be shown as a
    diff, merged with what another writer did since, and undone. The `summary` goes in the journal,
    so it names files and never quotes what they say.
    """

    summary: str
    changes: tuple[Change, ...] = ()
    warnings: tuple[str, ...] = ()
    preview: bool = False  # It reaches beyond one entry, so a person should see the diff first.
    kind: Kind = "do"
    reverts: int | None = None  # The operation that an undo or redo takes back.
    vacates: tuple[str, ...] = ()  # Folders to remove if they are left empty.
    eraser: Eraser | None = None
    copies: bool = False  # It copies stored text out, and so adds nothing for the guard to judge.
    overrides: bool = False  # A person has said that what looks like a secret in it is none.
    needs_consent: bool = False  # It writes through a symlink, to a file that nobody named.
    lifts: bool = False  # It lifts a tombstone, and so may change our records.
    loss: str = ""  # For a purge's last question: how much it deletes outright.
    over_budget: bool = False  # It grows a file past its limit, so it is never suggested.
    corrections: tuple[Correction, ...] = ()  # If it is no more than these.
    endings: tuple[Ending, ...] = ()  # Whoever applies it should offer to mend their echoes.
    proposals: tuple[str, ...] = ()  # The ids of the audit's proposals that it accepts.
    dismisses: tuple[str, ...] = ()  # The keys of findings that a person has decided to leave.
    originals: tuple[tuple[str, str], ...] = ()  # A new file, and the one whose mtime it takes.
