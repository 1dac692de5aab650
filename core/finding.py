"""The Finding: something that awaits a person, with the choices that would settle it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from memtend.core.plan import Plan
from memtend.core.text.card import digest

if TYPE_CHECKING:
    from memtend.core.view import View

Severity = Literal["error", "warning", "info"]


class Answer(NamedTuple):
    """What a person gave for a choice: an entry's path, a text, or a new entry's details."""

    text: str = ""
    folder: str = ""
    qualifier: str = ""


class Choice(NamedTuple):
    """`act` runs only when the choice is taken, on the store as it is then."""

    key: str
    label: str
    act: Callable[["View", Answer], Plan]
    asks: Literal["", "entry", "new entry", "text"] = ""
    initial: str = ""  # The text to start from, or what to rank the entries by.
    safe: bool = False  # It loses nothing and needs no judgement, so it may be taken in bulk.
    settles: bool = True  # False if the finding stays open afterwards, as after an edit.


class Finding(NamedTuple):
    rule: str
    severity: Severity
    path: str
    line: int | None
    message: str
    choices: tuple[Choice, ...] = ()  # The first is the suggestion.
    about: str = ""  # What tells it from others of its rule in its file. By default, the message.

    @property
    def key(self) -> str:
        """Opaque, and the same after lines have moved."""
        parts = "\0".join((self.rule, self.path, self.about or self.message))
        return digest(parts.encode(errors="replace"))
