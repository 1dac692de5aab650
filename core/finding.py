"""The Finding: something that awaits a person, with the choices that would settle it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from memtend.core.plan import Change, Plan
from memtend.core.sheet import Sheet
from memtend.core.storage.review_state import file_key
from memtend.core.text.card import digest
from memtend.core.text.facts import Fact

if TYPE_CHECKING:
    from memtend.core.view import View

Severity = Literal["error", "warning", "info"]


class Answer(NamedTuple):
    """What a person gave for a choice: an entry's path, a text, or a new entry's details."""

    text: str = ""
    folder: str = ""
    qualifier: str = ""


class Choice(NamedTuple):
    """One way to settle a Finding. `act` plans it when it is chosen, on the store as it is then.

    A `key` means the same in every session: x removes, s corrects, d doubts, e edits and y keeps.
    It must not be one of the screen's own: n, z, N, o, u, A, q, or a key that moves.
    """

    key: str
    label: str
    act: Callable[["View", Answer], Plan]
    asks: Literal[
        "",
        "entry",
        "new entry",
        "text",
        "file",
        "consent",
        "subject",
        "rule",
        "scope",
        "each",
        "room",
        "lines",
    ] = ""
    initial: str = ""  # The text to start from, or what to rank the entries by.
    safe: bool = False  # It loses nothing and needs no judgement, so it may be taken in bulk.
    settles: bool = True  # False if the finding stays open afterwards, as after an edit.
    why: str = ""
    sheet: Callable[["View"], Sheet] | None = None  # For "lines". The sheet makes the Plan.

    def plan_without_answer(self, view: "View") -> Plan:
        return self.act(view, Answer())


EDIT = Choice("e", "edit the file", lambda view, answer: Plan(""), "file", settles=False)


def no_change(key: str, label: str) -> Choice:
    """The choice that changes nothing. Whoever takes it is not asked again."""
    return Choice(key, label, lambda view, answer: Plan(label.capitalize()))


def line_by_line(sheet: Callable[["View"], Sheet]) -> Choice:
    """The choice that opens a text, to decide on its statements one at a time."""
    return Choice("l", "line by line", lambda view, answer: Plan(""), "lines", sheet=sheet)


class Evidence(NamedTuple):
    """An entry, or one fact of it. Once it has gone, its finding is moot."""

    path: str
    fact: Fact | None = None
    note: str = ""
    quote: str = ""  # The words that it is about, where that is not a whole fact.
    line: int | None = None  # Where they stood.


class Excerpt(NamedTuple):
    """Some lines of a file of the project, to show. `marked` are the numbers of the cited ones."""

    reason: str  # The one of its Finding's reasons that it shows in full.
    path: str
    first: int
    lines: tuple[str, ...]
    marked: range


class Finding(NamedTuple):
    """One thing that a person should look at, with the choices that would settle it.

    A Check makes it. `memtend check` prints it, and the review screen asks it. The review remembers
    it by `key`, so `rule` and `about` must never change, nor `message` where there is no `about`.
    """

    rule: str
    severity: Severity
    path: str
    line: int | None
    message: str
    choices: tuple[Choice, ...] = ()
    about: str = ""  # What tells it from others of its rule in its file. By default, the message.
    evidence: tuple[Evidence, ...] = ()  # Two are shown side by side.
    change: Change | None = None  # Shown as a diff.
    question: str = ""  # What the choices answer.
    suggests: bool = True  # The first choice is the suggestion. If not, this is an alert.
    reasons: tuple[str, ...] = ()  # Why it is raised, in sentences.
    also: tuple[Evidence, ...] = ()  # The other places that the same question is about.
    excerpts: tuple[Excerpt, ...] = ()
    members: tuple["Finding", ...] = ()  # If it stands for many of one rule.
    mutes: tuple[str, ...] = ()  # Keys to mute for good once it is settled, in any kind of session.

    @property
    def key(self) -> str:
        """Opaque, and the same after lines have moved. It starts with its file's key."""
        what = f"{self.rule}\0{self.about or self.message}"
        return f"{file_key(self.path)}-{digest(what.encode(errors='replace'))[:16]}"
