"""One run of the user's agent: slice by slice, each answer checked and kept as it comes."""

import threading
from collections.abc import Callable
from pathlib import Path

from memtend.core.audit import copies
from memtend.core.audit.answers import MOST_AT_ONCE, is_nonsense, skipped_files, split_answer
from memtend.core.audit.brief import Briefs
from memtend.core.audit.checked import Checks
from memtend.core.audit.examining import ALREADY_DECIDED
from memtend.core.audit.jobs import Job, Piece, Slice, has_items, slices_of
from memtend.core.audit.process import AgentFailed, Stopped
from memtend.core.audit.programs import Program
from memtend.core.audit.propose import propose
from memtend.core.broker import Broker
from memtend.core.check_context import work_tree_of
from memtend.core.errors import MemtendError
from memtend.core.loading.loaded import estimate_tokens
from memtend.core.project.git_process import GitError
from memtend.core.storage.proposals import Proposal
from memtend.core.text.card import digest
from memtend.core.text.names import counted, without_suffix
from memtend.core.text.secrets import masked

_UNASKED_SLICES = 10  # A larger run is agreed to each time.


class AuditRun:
    """Making one starts nothing, and writes nothing. Other threads may read its figures."""

    def __init__(self, broker: Broker, job: Job, program: Program, most: int | None = None) -> None:
        self.broker, self.job, self.program = broker, job, program
        self.stop = threading.Event()
        self.accepted: list[Proposal] = []
        self.rejected: list[tuple[int, str]] = []  # Each one's position in its answer, and why.
        self.checked: list[str] = []
        self.done = self.tokens = self.sent_tokens = 0
        self.dollars = 0.0
        broker.refresh()
        broker.update_ages()
        self._tree = work_tree_of(broker)
        self._secrets = copies.secrets_of_store(broker.view)
        self._unfinished: set[str] = set()
        try:
            self._due = slices_of(broker, job, self._tree)
        except GitError as error:
            raise MemtendError(f"The project cannot be read: {error}.") from None
        self.slices, self._planned_for = self._due[:most], broker.view.state
        self._briefs = self._new_briefs()

    @property
    def paths(self) -> list[str]:
        return _paths_of(self.slices)

    @property
    def left(self) -> int:
        """How many files are still due."""
        return len({*_paths_of(self._due)} - {*self.checked})

    def estimate(self) -> int:
        """The tokens of all its briefs, taking each to add as much to its text as the first."""
        if not self.slices:
            return 0
        texts = [sum(estimate_tokens(piece.text) for piece in one) for one in self.slices]
        added = estimate_tokens(self._briefs.of_slice(self.slices[0])) - texts[0]
        return sum(texts) + added * len(texts)

    def disclosure(self) -> dict[str, str]:
        """All that a person is told before they agree."""
        program, what = self.program, counted(len(self.paths), "file")
        if has_items(self.broker.view, self.job):
            what = f"{counted(sum(map(len, self.slices)), 'inbox item')} and the store's entries"
        size = f"about {self.estimate():,} tokens, in {counted(len(self.slices), 'slice')}"
        return {
            "Program": masked(f"{program.label}: {program.command}"),
            "Sends": f"{what}, with secrets masked: {size}. What it reads by itself adds to that.",
            "Where": program.goes_to,
            "Reads": program.reach,
        }

    @property
    def is_agreed(self) -> bool:
        is_known = self._program_key in self.broker.history.audit_record.agreed
        return is_known and len(self.slices) <= _UNASKED_SLICES

    def agree(self) -> None:
        self.broker.history.update_audit_record(
            lambda old: old._replace(agreed=tuple({*old.agreed, self._program_key}))
        )

    def progress(self) -> str:
        parts = [f"{self.done} of {len(self.slices)} slices"] if len(self.slices) > 1 else []
        parts.append(counted(sum(one.verdict != "holds" for one in self.accepted), "proposal"))
        if self.tokens or self.sent_tokens:
            used = f"{self.tokens:,} tokens"
            parts.append(used if self.tokens else f"{self.sent_tokens:,} tokens sent")
        return " · ".join([*parts, f"${self.dollars:.2f}"] if self.dollars else parts)

    def what_is_kept(self) -> str:
        """To say after a failure."""
        if self.done:
            return f"What was finished is kept: {self.progress()}."
        return "Nothing is marked as checked."

    def run(self, on_progress: Callable[[], None] = lambda: None) -> None:
        """Go through the slices until `stop` is set. The first failure is raised."""
        try:
            with copies.scratch_folder(self.broker) as scratch:
                for pieces in self.slices:
                    self._do(self._as_they_are_now(pieces), scratch, on_progress)
                    self.done += 1
                    on_progress()
        except GitError as error:
            raise MemtendError(f"The project cannot be read: {error}.") from None

    @property
    def _program_key(self) -> str:
        return digest(self.program.command.encode(errors="replace"))

    @property
    def _reads_project(self) -> bool:
        return self._tree is not None and self.job.purpose in ("truth", "finished")

    def _new_briefs(self) -> Briefs:
        store, project = copies.STORE_COPY, copies.PROJECT_COPY if self._reads_project else ""
        if self._tree and not self.program.needs_copy:
            store = str(copies.folder_of_copies(self.broker) / store)
            project = "the current folder"
        return Briefs(self.broker, self.job, self._tree, store, project, self._secrets)

    def _as_they_are_now(self, pieces: Slice) -> Slice:
        """The person works on meanwhile, and what they have removed or purged must not be sent."""
        if self.broker.view.is_like(self._planned_for):
            return pieces
        self._secrets = copies.secrets_of_store(self.broker.view)
        self._briefs = self._new_briefs()
        now = (piece for one in slices_of(self.broker, self.job, self._tree) for piece in one)
        wanted = set(map(_identity, pieces))
        return [piece for piece in now if _identity(piece) in wanted]

    def _do(self, pieces: Slice, scratch: Path, on_progress: Callable[[], None]) -> None:
        if not pieces:
            return
        answer = self._ask(self._briefs.of_slice(pieces), scratch)
        values = split_answer(answer)
        rejected, skipped = self._take(values), skipped_files(answer)
        if to_mend := [(values[at], why) for at, why in rejected if why != ALREADY_DECIDED]:
            on_progress()
            answer = self._ask(self._briefs.again(self._as_they_are_now(pieces), to_mend), scratch)
            again = split_answer(answer)
            if is_nonsense(again) and is_nonsense(values):
                why = self._take(again)[0][1]
                raise AgentFailed(
                    f"The agent's answer is not in the form that was asked for. {why}"
                )
            if not is_nonsense(again):
                values, rejected = again, self._take(again)
                skipped += skipped_files(answer)
        self.rejected += rejected
        # A file in which the agent saw a fault that it could not put into words stays due.
        unsettled = [values[at] for at, why in rejected if why != ALREADY_DECIDED]
        self._record(pieces, skipped, _paths_in(unsettled))

    def _ask(self, brief: str, scratch: Path) -> str:
        view, tree = self.broker.view.with_access("inside"), self._tree
        folder = copies.folder_of_copies(self.broker)
        copies.copy_store(view, folder / copies.STORE_COPY, self._secrets)
        if tree and not self.program.needs_copy:
            folder = tree.folder
        elif tree and self._reads_project and not (folder / copies.PROJECT_COPY).exists():
            copies.copy_project(view, tree, folder / copies.PROJECT_COPY, self._secrets, self.stop)
        if self.stop.is_set():
            raise Stopped("The agent was stopped.")
        self.sent_tokens += estimate_tokens(brief)
        reply = self.program.ask(brief, folder, scratch, self.stop)
        self.tokens += reply.tokens
        self.dollars += reply.dollars
        if reply.failure:
            raise AgentFailed(
                masked(f"{self.program.label} failed. {reply.failure}", self._secrets)
            )
        return reply.text

    def _take(self, values: list[object]) -> list[tuple[int, str]]:
        intake = propose(self.broker, values, self.program.label)
        self.accepted = list({one.id: one for one in (*self.accepted, *intake.accepted)}.values())
        if intake.is_full or len(values) > MOST_AT_ONCE:
            message = "The agent has sent too many proposals."
            raise AgentFailed(message, "Decide those that wait, and ask again.")
        return intake.rejected

    def _record(self, pieces: Slice, skipped: list[str], unsettled: list[str]) -> None:
        paths = _paths_of([pieces])
        for name in (*skipped, *unsettled):
            meant = [path for path in paths if _may_mean(name, self._briefs.name_of(path))]
            # What it skipped, it did not check, though we cannot tell which file that is.
            self._unfinished.update(meant or (paths if name in skipped else ()))
        waiting = self._unfinished | {*_paths_of(self._due[self.done + 1 :])}
        finished = {piece.doc: piece.text for piece in pieces if piece.doc.path not in waiting}
        if not (self.job.question or self.job.purpose == "merge"):
            Checks(self.broker, self.job.purpose, self._tree).record(finished)
            self.checked += [doc.path for doc in finished]


def _identity(piece: Piece) -> tuple[str, str]:
    """An item is known by its words, and any other piece by its file."""
    return piece.doc.path, piece.text if piece.line else ""


def _paths_of(slices: list[Slice]) -> list[str]:
    return list(dict.fromkeys(piece.doc.path for one in slices for piece in one))


def _may_mean(name: str, path: str) -> bool:
    """Whether an agent's name for a file or folder could be for this file."""
    name, path = without_suffix(name.strip().strip("./")), without_suffix(path.strip("./"))
    return f"/{name}/" in f"/{path}/" or name.endswith(f"/{path}")


def _paths_in(value: object) -> list[str]:
    """The files that some JSON of proposals is about, whatever else is wrong with it."""
    if isinstance(value, list):
        return [path for one in value for path in _paths_in(one)]
    if not isinstance(value, dict):
        return []
    own = [str(value[name]) for name in ("path", "entry") if name in value]
    return [*own, *_paths_in(value.get("edits")), *_paths_in(value.get("item"))]
