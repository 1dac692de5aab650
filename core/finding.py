"""The Finding: something that awaits a person, with the choices that would settle it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from memtend.core.plan import Change, Plan
from memtend.core.sheet import Sheet
from memtend.core.storage.review_state import file_key
from memtend.core.text.card import digest

if TYPE_CHECKING:
    from memtend.core.text.ref import Ref
    from memtend.core.view import View

Severity = Literal["error", "warning", "info"]
# The screens that a choice can lead to. `members` puts those of a Finding in its place.
Screen = Literal["editor", "members", "make room", "make a rule", "own rule", "distil", "purge"]


class Answer(NamedTuple):
    """What a person gave for a choice: a path, a text, a new entry's details, or statements."""

    text: str = ""
    folder: str = ""
    qualifier: str = ""
    refs: "tuple[Ref, ...]" = ()


class Pick(NamedTuple):
    """One of the answers in a list."""

    label: str
    detail: str
    answer: Answer


Act = Callable[["View", Answer], Plan]


class Choice(NamedTuple):
    """One way to settle a Finding. It acts; or `asks` for something and then acts; or `opens`;
    or `shows` the same Finding in another way, and writes nothing.

    `act` plans it when it is chosen, on the store as it is then. A `key` means the same in every
    session: x removes, s corrects, d doubts, e edits and y keeps. It must not be one of the
    screen's own: n, z, N, o, u, A, q, or a key that moves.
    """

    key: str
    label: str
    act: Act | None = None
    asks: Literal["", "text", "entry", "new entry", "pick", "lines", "consent"] = ""
    opens: Screen | Callable[["View"], Sheet] | None = None
    initial: str = ""  # The text to start from, or what to rank the entries by.
    safe: bool = False  # It loses nothing and needs no judgement, so it may be taken in bulk.
    settles: bool = True  # False if the finding may stay open afterwards, as after an edit.
    why: str = ""
    hint: str = ""  # To show while a text is typed.
    picks: Callable[["View"], Sequence[Pick]] | None = None  # What "pick" asks from.
    folder: str = ""  # Where a "new entry" would best go.
    shows: Callable[["View", Answer], "Finding"] | None = None

    @property
    def needs_person(self) -> bool:
        """Whether more than this key is needed before it can be planned."""
        return self.act is None or self.asks not in ("", "consent")

    def plan(self, view: "View", answer: Answer = Answer()) -> Plan:  # noqa: B008
        assert self.act is not None
        return self.act(view, answer)


EDIT = Choice("e", "edit the file", opens="editor", settles=False)


def no_change(key: str, label: str) -> Choice:
    """The choice that changes nothing. Whoever takes it is not asked again."""
    return Choice(key, label, partial(_change_nothing, label.capitalize()))


def acting(action: Callable[..., Plan], *arguments: object, **options: object) -> Act:
    """The `act` that calls `action(view, *arguments, **options)`. It can be cached."""
    return partial(_call, action, arguments, options)


def _call(
    action: Callable[..., Plan],
    arguments: tuple[object, ...],
    options: dict[str, object],
    view: "View",
    answer: Answer,
) -> Plan:
    return action(view, *arguments, **options)


def _change_nothing(summary: str, view: "View", answer: Answer) -> Plan:
    return Plan(summary)


def line_by_line(sheet: Callable[["View"], Sheet]) -> Choice:
    """The choice that opens a text, to decide on its statements one at a time."""
    return Choice("l", "line by line", opens=sheet)


class Reason(NamedTuple):
    """Why a Finding is raised: a sentence, and any lines of the project that show it."""

    sentence: str
    path: str = ""
    lines: tuple[str, ...] = ()
    first: int = 0  # The number of the first of them. With 0 they are a diff, each with its sign.
    marked: range = range(0)  # The numbers of the ones that matter.


class Finding(NamedTuple):
    """One thing that a person should look at, with the choices that would settle it.

    A Check makes it. `memtend check` prints it, and the review screen asks it. The review remembers
    it by `key`, so `rule` and `about` must never change, nor `message` where there is no `about`.
    `core/rules.py` has what all findings of a rule share.
    """

    rule: str
    refs: "tuple[Ref, ...]"  # What it is about. The first is its place.
    message: str  # One sentence.
    severity: Severity = "info"
    choices: tuple[Choice, ...] = ()
    reasons: tuple[Reason, ...] = ()
    about: str = ""  # What tells it from others of its rule in its file. By default, the message.
    suggests: bool = True  # The first choice is the suggestion, which `enter` takes.
    change: Change | None = None  # Shown as a diff.
    members: tuple["Finding", ...] = ()  # If it stands for several.
    mutes: tuple[str, ...] = ()  # Keys to mute for good once it is settled, in any kind of session.
    home: str = ""  # The entry that its statement would go to, whose facts are shown with it.

    @property
    def path(self) -> str:
        return self.refs[0].path

    @property
    def line(self) -> int | None:
        return self.refs[0].line

    @property
    def key(self) -> str:
        return finding_key(self.rule, self.path, self.about or self.message)


def finding_key(rule: str, path: str, about: str) -> str:
    """Opaque, and the same after lines have moved. It starts with its file's key."""
    what = f"{rule}\0{about}"
    return f"{file_key(path)}-{digest(what.encode(errors='replace'))[:16]}"


def reasons(*sentences: str) -> tuple[Reason, ...]:
    return tuple(Reason(sentence) for sentence in sentences if sentence)
