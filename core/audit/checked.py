"""Which files the agent has checked, and which are due again."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from functools import cached_property

from memtend.core.broker import Broker
from memtend.core.project.work_tree import WorkTree
from memtend.core.storage.audit_record import Checked
from memtend.core.storage.review_state import file_key
from memtend.core.text.card import digest
from memtend.core.text.document import Document
from memtend.core.truth.code_names import names_in

DUE_AFTER_DAYS = 90
_MOST_NAMESAKES = 3  # A name such as index.ts, which more files have, names none of them.


class Checks:
    """The record of one purpose, held against the store and its project as they are now."""

    def __init__(self, broker: Broker, purpose: str, tree: WorkTree | None = None) -> None:
        self._broker, self._view, self._purpose = broker, broker.view, purpose
        self._tree = tree if purpose == "truth" else None
        self._record = broker.history.audit_record.checked.get(purpose, {})

    def last_day(self, path: str) -> str:
        """When a file was last checked, in any version. Empty if it never was."""
        known = self._record.get(file_key(path))
        return known.day if known else ""

    def is_unchanged(self, path: str) -> bool:
        """Whether it is as it was checked, but for the proposals that were accepted since."""
        known, card = self._record.get(file_key(path)), self._view.card(path)
        if known is None or card is None:
            return False
        versions = {known.digest}
        for before, after in () if card.digest in versions else self._accepted[path]:
            if before in versions:
                versions.add(after)
        return card.digest in versions

    def is_due(self, doc: Document) -> bool:
        known = self._record.get(file_key(doc.path))
        if known is None or known.day <= str(self._view.today - timedelta(DUE_AFTER_DAYS)):
            return True
        if not self.is_unchanged(doc.path):
            return True
        paths = (self._paths_by_key.get(key, "") for key in known.sources)
        return self._digests(filter(None, paths)) != known.sources

    def as_checked(self, doc: Document) -> Checked:
        """What to record of a file that the agent has read in this version."""
        head = self._tree.head if self._tree else None
        sources = self._digests([*self._named_by(doc), *self._cited[doc.path]])
        return Checked(digest(doc.data), str(self._view.today), head or "", sources)

    def record(self, docs: Iterable[Document]) -> None:
        files = {file_key(doc.path): self.as_checked(doc) for doc in docs}
        self._broker.history.update_audit_record(lambda old: old.with_checked(self._purpose, files))

    def _named_by(self, doc: Document) -> Iterable[str]:
        for name in names_in(doc.text) if self._tree else ():
            ending = f"/{name.text}"
            beside = self._paths_by_name.get(name.text.rpartition("/")[2], ())
            paths = [path for path in beside if f"/{path}".endswith(ending)]
            if name.kind == "path" and len(paths) <= _MOST_NAMESAKES:
                yield from paths

    def _digests(self, paths: Iterable[str]) -> dict[str, str]:
        tree = self._tree
        return {file_key(p): digest(tree.read(p) or b"")[:16] for p in paths} if tree else {}

    @cached_property
    def _project_paths(self) -> list[str]:
        """Without the files that are themselves checked."""
        tree, view = self._tree, self._view
        if tree is None:
            return []
        own = view.cards if view.root == tree.folder else {}
        paths = (p for p in tree.files if f"{tree.folder}/{p}" not in view.instructions)
        return [path for path in paths if not (tree.is_in_store(path) or path in own)]

    @cached_property
    def _paths_by_key(self) -> dict[str, str]:
        return {file_key(path): path for path in self._project_paths}

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._project_paths:
            found[path.rpartition("/")[2]].append(path)
        return found

    @cached_property
    def _cited(self) -> dict[str, set[str]]:
        """The project's files that proposals have cited, by the file that they were about."""
        found = defaultdict[str, set[str]](set)
        for proposal in self._broker.history.proposals():
            cited = {c.where for c in proposal.evidence if file_key(c.where) in self._paths_by_key}
            for edit in proposal.edits:
                found[edit.path] |= cited
        return found

    @cached_property
    def _accepted(self) -> dict[str, list[tuple[str, str]]]:
        """Each file's digest before and after each accepted proposal, oldest first."""
        ids = {proposal.operation for proposal in self._broker.history.proposals()}
        found = defaultdict(list)
        for operation in reversed(self._broker.log()):
            for change in operation.changes if operation.id in ids else ():
                found[change.path].append((change.before or "", change.after or ""))
        return found
