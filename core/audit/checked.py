"""Which files the agent has checked, and which are due again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import timedelta
from functools import cached_property
from itertools import groupby

from memtend.core.audit.waiting import without_secrets
from memtend.core.broker import Broker
from memtend.core.project.work_tree import WorkTree
from memtend.core.storage.audit_record import Checked
from memtend.core.storage.review_state import file_key
from memtend.core.text.card import digest
from memtend.core.text.document import Document
from memtend.core.text.statements import statement_at
from memtend.core.truth.code_names import names_in

DUE_AFTER_DAYS = 90
_LONG = 3000  # Characters.
_GAP = "[…]"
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

    def due_text(self, doc: Document) -> str:
        """All of a file; or just its new lines, if it is long and nothing else makes it due."""
        known = self._still_good(doc.path)
        if known and self.is_unchanged(doc.path):
            return ""
        if not (known and known.lines):
            return doc.text
        old = set(known.lines.split())
        new = [row for row, line in enumerate(_line_digests(doc)) if line not in old]
        statements = filter(None, (statement_at(doc, row) for row in new))
        rows = {row for one in statements for part in (*one.above, one) for row in part.rows}
        shown = (doc.lines[row] if row in rows else _GAP for row in range(len(doc.lines)))
        return "\n".join(line for line, _ in groupby(shown)) if rows else ""

    def record(self, sent: Mapping[Document, str]) -> None:
        """Note that the agent has read these texts, each of that version of a file."""
        files = {file_key(doc.path): self._as_checked(doc, text) for doc, text in sent.items()}
        self._broker.history.update_audit_record(lambda old: old.with_checked(self._purpose, files))

    def _still_good(self, path: str) -> Checked | None:
        """A file's record, unless that is old, or a file of the project in it has changed."""
        known = self._record.get(file_key(path))
        if known is None or known.day <= str(self._view.today - timedelta(DUE_AFTER_DAYS)):
            return None
        paths = (self._paths_by_key.get(key, "") for key in known.sources)
        return known if self._digests(filter(None, paths)) == known.sources else None

    def _as_checked(self, doc: Document, text: str) -> Checked:
        is_long = self._purpose == "truth" and len(doc.text) > _LONG
        is_part = self._purpose == "truth" and text != doc.text
        return Checked(
            digest(doc.data),
            self.last_day(doc.path) if is_part else str(self._view.today),
            (self._tree and self._tree.head) or "",
            self._digests([*self._named_by(doc), *self._cited[doc.path]]),
            " ".join(_line_digests(doc)) if is_long else "",
        )

    def _named_by(self, doc: Document) -> Iterable[str]:
        for name in names_in(doc.text) if self._tree else ():
            ending = f"/{name.text}"
            beside = self._paths_by_name.get(name.text.rpartition("/")[2], ())
            paths = [path for path in beside if f"/{path}".endswith(ending)]
            if name.kind == "path" and len(paths) <= _MOST_NAMESAKES:
                yield from paths

    def _digests(self, paths: Iterable[str]) -> dict[str, str]:
        """A file that changes during a run gets none, since the agent may have read it before."""
        tree = self._tree
        if tree is None:
            return {}
        return {
            file_key(path): digest(tree.read(path) or b"")[:16] if tree.is_as_listed(path) else ""
            for path in paths
        }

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


def _line_digests(doc: Document) -> list[str]:
    """A line is a new one when it comes to stand under another heading or lead-in."""
    doc, digests = without_secrets(doc), []
    for row, line in enumerate(doc.lines):
        statement = statement_at(doc, row)
        above = [one.text for one in statement.above] if statement else []
        digests.append(digest(ascii([line, *above]).encode())[:8])
    return digests
