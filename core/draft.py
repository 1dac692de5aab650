"""The Draft: a View that an action writes on, and that then becomes a Plan."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from memtend.core.errors import MemtendError, NameTaken, show_line_breaks
from memtend.core.finding import Answer, Choice
from memtend.core.plan import Change, Correction, Ending, Plan
from memtend.core.storage.access import outside_target
from memtend.core.storage.folder import MAX_FILE_BYTES, require_inside
from memtend.core.text.budget import describe_excess
from memtend.core.text.document import Document
from memtend.core.text.encoding import GARBLED, decode, is_garbled
from memtend.core.text.names import is_markdown, is_prose
from memtend.core.text.ref import Ref
from memtend.core.view import View


class Draft(View):
    """A scratch copy of a store, on which an action makes its changes.

    An action calls `put`, `create`, `move` and `delete`, and reads its own changes back as from
    any View. `before` is the store without them. `plan` then has the layout add its bookkeeping,
    and returns all the changes as a Plan. Nothing here touches the disk.
    """

    def __init__(self, view: View) -> None:
        super().__init__(view._catalog, view.layout, view.today, view.key, view.now)
        self._follow(view)
        self.before = view
        self.moved: dict[str, str] = {}  # Old path to new.
        self.merged: dict[str, str] = {}  # The entry that went, to the one that stays.
        self.revised: set[str] = set()  # What they say has changed, so their dates move on.
        self.warnings: list[str] = []
        self.endings: list[Ending] = []
        self._upkeep: dict[str, bool] = {}
        self._originals: dict[str, bytes | None] = {}

    def put(self, doc: Document) -> None:
        """Write what a person asked for."""
        if doc.data != self.read(doc.path):
            self.write(doc.path, doc.data)
            if doc.path not in self.instructions:
                self.revised.add(doc.path)

    def note_ending(self, old: Ref, new: str) -> None:
        """Note that a statement is superseded by `new`, or retracted if that is empty."""
        self.endings.append(Ending(Correction(old, new)))

    def create(self, doc: Document) -> None:
        """Write a new entry. It never overwrites a file, nor goes where the agent does not look."""
        self.require_free(doc.path, "Choose another name.")
        self.put(doc)

    def require_free(self, path: str, hint: str) -> None:
        """Refuse a path that is taken, in any case, or that the layout would not list."""
        require_inside(self.root, path)
        if self.locate(path) or self.exists(path):
            raise NameTaken(f"{self.locate(path) or path} already exists.", hint)
        self._require_listed(path)

    def put_bookkeeping(self, doc: Document) -> None:
        """Write what follows from another change: a link, an index row, a date."""
        if doc.data != self.read(doc.path):
            self._documents[doc.path] = doc
            self.write(doc.path, doc.data, upkeep=True)

    def write(self, path: str, data: bytes | None, *, upkeep: bool = False) -> None:
        """Give a file these bytes; None deletes it. `upkeep` marks the change as bookkeeping."""
        if path not in self.instructions:
            require_inside(self.root, path)
        elif data is None or not self.instructions[path].digest:
            message = f"{self.name_of(path)} is an instruction file, which stays where it is."
            raise MemtendError(message, "Only its text can be changed here.")
        self._write(path, data, upkeep)

    def write_outside(self, file: Path, data: bytes | None) -> None:
        """Write beyond the store's root, on purpose. The preview names the file."""
        self.warnings.append(f"{file} is outside the store.")
        self._write(str(file.absolute()), data, False)

    def _write(self, path: str, data: bytes | None, upkeep: bool) -> None:
        if path not in self._originals:
            self._originals[path] = self.before.read_whole(path)
            self._seen.setdefault(path, self._originals[path])
        if data and len(data) > MAX_FILE_BYTES >= len(self._originals[path] or b""):
            limit = MAX_FILE_BYTES // 2**20
            raise MemtendError(f"{path} would pass the limit of {limit} MB for one file.")
        old = self._originals[path]
        if old and data not in (None, old) and is_prose(path) and is_garbled(decode(old)):
            raise MemtendError(f"{self.name_of(path)}: {GARBLED}")
        self._upkeep[path] = upkeep and self._upkeep.get(path, True)
        self._plan(path, data)

    def delete(self, path: str, *, upkeep: bool = False) -> None:
        self.write(path, None, upkeep=upkeep)

    def move(self, path: str, new: str, *, upkeep: bool = False) -> None:
        taken = self.locate(new) or (self.speller.spell(new) if self.exists(new) else None)
        if taken and (taken != path or new == path):
            raise NameTaken(f"{taken} already exists.", "Choose another name, or merge the two.")
        self.write(new, self.read_whole(path), upkeep=upkeep)
        self.delete(path, upkeep=upkeep)
        self.moved[self.origin(path)] = new
        if path in self.revised:
            self.revised.add(new)

    def origin(self, path: str) -> str:
        """Where the file now at `path` was before."""
        return next((old for old, new in self.moved.items() if new == path), path)

    def include(self, plan: Plan) -> None:
        """Take in a Plan that was made on this draft."""
        for change in plan.changes:
            if change.source:
                self.move(change.source, change.path, upkeep=change.upkeep)
            self._write(change.path, change.after, change.upkeep)
        self.warnings += plan.warnings
        self.endings += plan.endings

    def changes(self) -> list[Change]:
        sources = {
            new: old
            for old, new in self.moved.items()
            if self._planned[old] is None and None not in (self._planned[new], self._originals[old])
        }
        changes = []
        for path, upkeep in self._upkeep.items():
            source = sources.get(path)
            before, after = self._originals[source or path], self._planned[path]
            if source or (before != after and path not in sources.values()):
                changes.append(Change(path, before, after, source, upkeep))
        return sorted(changes, key=lambda change: change.upkeep)

    def plan(self, summary: str, *, bookkeeping: bool = True) -> Plan:
        """Finish the draft as a Plan. Pass `bookkeeping=False` if that is done, or not wanted."""
        if self._upkeep:  # Something is written.
            self.layout.require_config(self.before)
        self._refuse_moving_loaded_files()
        if bookkeeping:
            self.layout.update_bookkeeping(self)
        changes, needs_consent = self._vet_symlinks(self.changes())
        for change in changes:
            if change.source and self.layout.holds(change.source):
                self._require_listed(change.path)
        over_budget = list(filter(None, map(self._budget_warning, changes)))
        self.warnings += over_budget
        entries = [c for c in changes if not (c.upkeep and self.layout.is_bookkeeping(c.path))]
        reaches_far = len(entries) > 1 or any(c.action in ("move", "delete") for c in entries)
        has_symlink = any((self.root / (c.source or c.path)).is_symlink() for c in changes)
        for path in self.instructions:
            summary = summary.replace(path, self.name_of(path))
        return Plan(
            show_line_breaks(summary),
            tuple(changes),
            tuple(dict.fromkeys(map(show_line_breaks, self.warnings))),
            preview=reaches_far or has_symlink or needs_consent,
            needs_consent=needs_consent,
            over_budget=bool(over_budget),
            endings=tuple(self.endings),
        )

    def _vet_symlinks(self, changes: list[Change]) -> tuple[list[Change], bool]:
        """Return the changes that may be made, and whether a person must agree to them first.

        In a stranger's store, a symlink can lead to any file of the user's. So a file outside that
        nobody named is written only if it is markdown, and only after asking.
        """
        allowed, needs_consent = [], False
        for change in changes:
            path = change.source or change.path
            is_written = change.after not in (None, change.before) and not os.path.isabs(path)
            target = outside_target(self.root, path) if is_written else None
            if target:
                is_named = not change.upkeep and path in self.asked_for | self.before.asked_for
                if not is_named and not is_markdown(target.name):
                    cause = f"{path} is a link to {target}, which is not a note of this store."
                    if not change.upkeep or change.source:
                        raise MemtendError(cause, "Remove the link. Nothing was changed.")
                    self.warnings.append(f"{cause} It is left as it is.")
                    continue
                needs_consent = needs_consent or not (is_named and is_markdown(target.name))
            if target or (self.root / path).is_symlink():
                self.warnings.append(f"{path} is a link to {os.path.realpath(self.root / path)}.")
            allowed.append(change)
        return allowed, needs_consent

    def _refuse_moving_loaded_files(self) -> None:
        for path in self.layout.always_loaded(self.before):
            if path in self.moved or path in self.merged:
                message = f"{path} keeps its name and place, where the agent loads it."
                raise MemtendError(message, "Other entries can be merged into it.")

    def _require_listed(self, path: str) -> None:
        if not self.layout.holds(path):
            places = ", ".join(filter(None, self.layout.files.scope))
            hint = f"Its agent reads only {places}." if places else ""
            raise MemtendError(f"{path} is outside the memory.", hint)

    def _budget_warning(self, change: Change) -> str | None:
        """Warn of a change that grows a file past its budget."""
        if len(change.after or b"") <= len(change.before or b"") or not self.card(change.path):
            return None
        return describe_excess(change.path, self.gauge(self.document(change.path))) or None


def combine(view: View, summary: str, actions: Iterable[Callable[[View], Plan]]) -> Plan:
    """One Plan from several actions, each planned on what the ones before it leave."""
    draft = Draft(view)
    plans = []
    for action in actions:
        plans.append(action(draft.after(Plan(""))))
        draft.include(plans[-1])
    if len(plans) == 1:
        return plans[0]
    proposals = tuple(id for plan in plans for id in plan.proposals)
    return draft.plan(summary, bookkeeping=False)._replace(proposals=proposals)


def repair_choice(
    label: str, summary: str, work: Callable[[Draft], object], *, safe: bool = True
) -> Choice:
    """A Finding's repair. `work` looks at the draft afresh: other repairs may have come first."""

    def act(view: View, answer: Answer) -> Plan:
        draft = Draft(view)
        work(draft)
        return draft.plan(summary)

    return Choice("f", label, act, safe=safe)
