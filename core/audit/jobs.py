"""What the agent is asked to do, and the slices in which the text for that is sent."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from memtend.core.actions import inbox
from memtend.core.audit.checked import Checks
from memtend.core.audit.deciding import undecided
from memtend.core.audit.waiting import places_of
from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.project.work_tree import WorkTree
from memtend.core.text.carrying import in_words
from memtend.core.text.document import Document
from memtend.core.text.names import one_line
from memtend.core.text.statements import statement_of
from memtend.core.truth.current import current_documents, current_entries, is_log
from memtend.core.view import View

Purpose = Literal["truth", "inbox", "finished", "budget"]

SLICE_CHARACTERS = 30_000
_MOST_ITEMS = 60  # Each takes a proposal to answer.


class Job(NamedTuple):
    purpose: Purpose | Literal["merge"] = "truth"
    paths: tuple[str, ...] = ()  # By default, what is due.
    question: str = ""  # If only this is to be looked into. No file then counts as checked.


class Piece(NamedTuple):
    """A file's text, or the part of it that is new, or one item of the inbox."""

    doc: Document
    text: str
    line: int | None = None  # The item's.


Slice = list[Piece]


def has_items(view: View, job: Job) -> bool:
    """Whether the job is to file items. A diary's lines are only copied."""
    return job.purpose == "inbox" and not inbox.require_inbox(view).keepers_file


def slices_of(broker: Broker, job: Job, tree: WorkTree | None) -> list[Slice]:
    """What is always loaded comes first, and then what was checked longest ago."""
    view = broker.view.with_access("inside")
    named = list(view.documents(_require_ours(view, path) for path in job.paths))
    if has_items(view, job):  # An item is due for as long as it has no answer.
        docs = named if job.paths else list(_candidates(view, job))
        return list(_packed(_items(broker, view, docs), _MOST_ITEMS))
    if job.paths:
        pieces = [Piece(doc, doc.text) for doc in named]
    else:
        checks, loaded = Checks(broker, job.purpose, tree), view.layout.always_loaded(view)
        hidden = ignored_instructions(view, tree)
        candidates = (doc for doc in _candidates(view, job) if doc.path not in hidden)
        pieces = [Piece(doc, text) for doc in candidates if (text := checks.due_text(doc))]
        pieces.sort(key=lambda one: (one.doc.path not in loaded, checks.last_day(one.doc.path)))
    is_one_matter = bool(pieces) and (job.question or job.purpose == "merge")
    return [pieces] if is_one_matter else list(_packed(pieces, len(pieces)))


def ignored_instructions(view: View, tree: WorkTree | None) -> set[str]:
    """Such as CLAUDE.local.md. They are sent only if the person names them."""
    if tree is None:
        return set()
    files = (Path(path) for path in view.instructions)
    inside = {
        f.relative_to(tree.folder).as_posix(): str(f) for f in files if tree.folder in f.parents
    }
    return {inside[path] for path in tree.ignored(inside.keys() - tree.committed.keys())}


def _require_ours(view: View, path: str) -> str:
    card = view.instructions.get(path)
    if card and card.type != "project":
        raise MemtendError(f"{card.title} is about no project, so it is not given to an agent.")
    return path


def _candidates(view: View, job: Job) -> Iterable[Document]:
    if job.purpose == "inbox":
        return view.documents(inbox.require_inbox(view).files(view))
    loaded = view.layout.always_loaded(view)
    if job.purpose == "finished":
        return (d for d in current_entries(view) if not (d.path in loaded or is_log(d.path)))
    cards = view.instructions.values()
    rules = view.documents(c.path for c in cards if c.type == "project" and c.loads != "never")
    docs = [doc for doc in (*current_documents(view), *rules) if not is_log(view.name_of(doc.path))]
    if job.purpose == "budget" and loaded:
        return (doc for doc in docs if doc.path in loaded or doc.path in view.instructions)
    return docs


def _items(broker: Broker, view: View, docs: list[Document]) -> Iterator[Piece]:
    """Those for which no proposal waits."""
    by_path = {doc.path: doc for doc in docs}
    answered = {(r.path, r.line) for one in undecided(broker) for r in places_of(view, one)[:1]}
    for item in inbox.items(view):
        doc = by_path.get(item.path)
        if doc is None or (item.path, item.fact.line) in answered:
            continue
        statement = statement_of(doc, item.fact)
        text = "\n".join(doc.lines[row] for row in statement.extent)
        meant = one_line(in_words(doc, statement, item.fact.text))
        if meant != one_line(item.fact.text):
            text += f"\n(With what it stands under, it says: {meant})"
        yield Piece(doc, text, item.fact.line)


def _packed(pieces: Iterable[Piece], most: int) -> Iterator[Slice]:
    packed: Slice = []
    size = 0
    for piece in pieces:
        if packed and (size + len(piece.text) > SLICE_CHARACTERS or len(packed) >= most):
            yield packed
            packed, size = [], 0
        packed.append(piece)
        size += len(piece.text)
    if packed:
        yield packed
