"""The briefs. Their wording is in `briefs/`; this fills in the store."""

import json
import os
import shlex
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from memtend.core.audit.answers import is_nonsense
from memtend.core.audit.deciding import undecided
from memtend.core.audit.jobs import (
    SLICE_CHARACTERS,
    Job,
    Piece,
    Purpose,
    Slice,
    has_items,
    slices_of,
)
from memtend.core.audit.notes import Notes
from memtend.core.broker import Broker
from memtend.core.check_context import work_tree_of
from memtend.core.errors import MemtendError
from memtend.core.project.work_tree import WorkTree
from memtend.core.text.card import digest
from memtend.core.text.document import Document
from memtend.core.text.excerpts import excerpt
from memtend.core.text.names import counted, one_line
from memtend.core.text.secrets import masked
from memtend.core.truth.current import current_entries, is_log
from memtend.core.truth.inquiry import Inquiry

_MOST_LISTED = 300  # A printed brief is passed as one argument, which Linux limits to 128 KB.
_LONGEST_SENT = 3 * SLICE_CHARACTERS  # Of one file. The agent reads the rest in the copy.


def brief(broker: Broker, purpose: Purpose = "truth", entries: Sequence[str] = ()) -> str:
    """The brief that a person hands to an agent. It names the files, and the agent reads them."""
    view, tree = broker.view, work_tree_of(broker)
    job = Job(purpose, tuple(map(view.find, entries)))
    pieces = [piece for one in slices_of(broker, job, tree) for piece in one]
    if purpose == "inbox" and not pieces:
        raise MemtendError("The inbox is empty.", "To audit older notes, name them.")
    briefs = Briefs(broker, job, tree, str(view.root), str(tree.folder) if tree else "")
    store = shlex.quote(str(view.root))
    return briefs.printed(pieces, f"memtend propose - --store {store} --layout {view.layout.name}")


class Briefs:
    """The briefs of one job. `store` and `project` are the folders in which the agent may look."""

    def __init__(
        self,
        broker: Broker,
        job: Job,
        tree: WorkTree | None,
        store: str,
        project: str,
        secrets: Sequence[str] = (),
    ) -> None:
        self._broker = broker
        self._view, self._job, self._tree = broker.view.with_access("inside"), job, tree
        self._store, self._project, self._secrets = store, project, secrets
        self._notes = Notes(Inquiry(self._view, broker.history.line_ages(), tree))

    def of_slice(self, pieces: Slice) -> str:
        return self._joined([self._task(), *self._background(pieces), self._texts(pieces)])

    def again(self, pieces: Slice, rejected: Sequence[tuple[object, str]]) -> str:
        """The brief for one more try. It has the text only of the files that the rejected name."""
        rows = []
        for value, reason in rejected:
            rows.append(f"{json.dumps(value, ensure_ascii=False, default=str)}\nRejected: {reason}")
        if is_nonsense([value for value, _ in rejected]):  # Then it may not have got to the end.
            mend = _template("nonsense").substitute(
                reasons="\n".join(why for _, why in rejected[:10])
            )
            return self._joined([self.of_slice(pieces), mend])
        named = [piece for piece in pieces if self.name_of(piece.doc.path) in "".join(rows)]
        mend = _template("again").substitute(rejected="\n\n".join(rows))
        return self._joined([self._task(), self._texts(named or pieces), mend])

    def printed(self, pieces: Slice, command: str) -> str:
        docs = {piece.doc.path: piece.doc for piece in pieces}.values()
        rows = [f"{self.name_of(doc.path)} ({self._about(Piece(doc, ''))})" for doc in docs]
        listed = self._listed("FILES. Read each to its end.", rows) or "No file is due."
        return self._joined(
            [self._task(), listed, _template("hand_in").substitute(command=command)]
        )

    def _task(self) -> str:
        job, name = self._job, str(self._job.purpose)
        if job.purpose == "truth" and not self._project:
            name = "truth_alone"
        elif job.purpose == "inbox" and not has_items(self._view, job):
            name = "diary"
        places = f"The store is in {self._store}."
        if self._project:
            places += f" The project is in {self._project}."
        parts = [
            _template(name).substitute(),
            _template("ground").substitute(places=places, today=self._view.today),
        ]
        if name not in ("inbox", "finished"):
            parts.append(_template("edits").substitute())
        if name == "truth":
            parts.append(_template("evidence").substitute())
        if job.question:
            parts.append(_template("question").substitute(question=job.question))
        return "\n".join(parts)

    def _background(self, pieces: Slice) -> list[str]:
        docs = list({piece.doc.path: piece.doc for piece in pieces}.values())
        if self._job.purpose == "truth":
            docs = [piece.doc.with_text(piece.text) for piece in pieces]
            return [
                self._listed("THE PROJECT TODAY, by a plain search.", self._notes.on_names(docs)),
                self._listed(
                    "OTHER LINES with the same names.", self._notes.on_other_entries(docs)
                ),
                self._listed("ALREADY PROPOSED. Leave these words.", self._proposed(docs)),
            ]
        if self._job.purpose == "merge":
            return []
        view, sent = self._view, {doc.path for doc in docs}
        entries = [d for d in current_entries(view) if not (d.path in sent or is_log(d.path))]
        if self._job.purpose == "inbox" and sum(len(d.text) for d in entries) <= SLICE_CHARACTERS:
            return [self._texts([Piece(doc, doc.text) for doc in entries], "THE STORE'S ENTRIES")]
        cards = (view.cards[doc.path] for doc in entries)
        rows = [f"{c.path}: {excerpt(c.description or c.title, 100)}" for c in cards]
        return [self._listed("THE STORE'S OTHER ENTRIES. Read or search them as you need.", rows)]

    def _proposed(self, docs: Sequence[Document]) -> list[str]:
        """One belief may run through several slices, and is to be asked about once."""
        paths = {doc.path for doc in docs}
        edits = (edit for proposal in undecided(self._broker) for edit in proposal.edits)
        return [
            f"{self.name_of(edit.path)}:{edit.line}: {excerpt(edit.quote)}"
            for edit in edits
            if edit.path in paths and edit.quote
        ]

    def _texts(self, pieces: Slice, title: str = "YOUR PART") -> str:
        """No stored text can pass for the start of a file, since it cannot know the mark."""
        mark = f"=== {digest(''.join(piece.text for piece in pieces).encode(errors='replace'))[:4]}"
        parts = [f"{title}. Each starts at a line with {mark}, which gives its path."]
        for piece in pieces:
            text = masked(piece.text, self._secrets)
            if len(text) > _LONGEST_SENT:
                text = f"{text[:_LONGEST_SENT]}\n[Cut here. Read the rest in the file.]"
            name = self.name_of(piece.doc.path)
            parts.append(f"{mark} {name} ({self._about(piece)})\n{text.strip()}")
        return "\n\n".join(parts)

    def name_of(self, path: str) -> str:
        """A file's path, as the agent is given it."""
        if self._tree and path in self._view.instructions:
            return os.path.relpath(path, self._tree.folder).replace(os.sep, "/")
        return one_line(path)

    def _about(self, piece: Piece) -> str:
        view, doc = self._view, piece.doc
        if piece.line:
            return f"line {piece.line}"
        notes, card = [counted(len(doc.lines), "line")], view.card(doc.path)
        if piece.text not in ("", doc.text):
            notes.append("here are only the lines that are new since its last check")
        if doc.path in view.instructions:
            notes.append("the project's instructions")
        elif card and card.updated:
            notes.append(f"last written {card.updated[:10]}")
        if doc.path in view.layout.always_loaded(view):
            gauge = view.gauge(doc)
            notes.append("loaded at every start" + (f", at {gauge}" if gauge else ""))
        return "; ".join(notes)

    def _listed(self, title: str, rows: Sequence[str]) -> str:
        """Each row is masked by itself, since it may end in the first part of a secret."""
        shown = [masked(one_line(row), self._secrets) for row in rows[:_MOST_LISTED]]
        if len(rows) > _MOST_LISTED:
            shown.append(f"and {len(rows) - _MOST_LISTED:,} more")
        return "\n- ".join([title, *shown]) if rows else ""

    def _joined(self, parts: Sequence[str]) -> str:
        return masked("\n\n".join(part.strip() for part in parts if part), self._secrets)


def _template(name: str) -> Template:
    return Template(files("memtend.core.audit").joinpath(f"briefs/{name}.txt").read_text("utf-8"))
