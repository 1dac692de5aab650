"""Checking an audit's evidence, and `evidence-gone`: what it cited has since left the project."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property

from memtend.core.finding import Finding, Reason, reasons
from memtend.core.project.git_process import GitError
from memtend.core.project.patches import Commit, Patch, by_commit
from memtend.core.project.presence import Presence
from memtend.core.project.project_history import MOST_COMMITS, ProjectHistory, cite
from memtend.core.project.work_tree import WorkTree
from memtend.core.storage.proposals import Citation, Proposal
from memtend.core.text.dates import spoken_day
from memtend.core.text.encoding import decode, split_lines
from memtend.core.text.excerpts import excerpt
from memtend.core.text.names import is_at_or_under
from memtend.core.text.quotes import find_quotes
from memtend.core.text.ref import Ref, refs_to_quote
from memtend.core.text.secrets import masked
from memtend.core.truth.doubts import doubt, shown_lines
from memtend.core.view import View

_LARGEST_BYTES = 16 * 1024 * 1024


class CitationCheck:
    """Checks citations against the project and the store as they are now.

    Secrets are masked first, so that no citation can show one, or test a guess at one.
    """

    def __init__(self, view: View, tree: WorkTree | None) -> None:
        self._view, self._tree = view, tree
        self._texts: dict[str, str] = {}

    def fault(self, citation: Citation) -> str:
        """Why a citation does not hold, in words that an agent can act on. Empty if it holds."""
        if citation.kind == "entry":
            return self._entry_fault(citation)
        if self._tree is None:
            return 'This store has no project, so only {"entry", "quote"} can be evidence.'
        faults = {
            "file": self._file_fault,
            "commit": self._commit_fault,
            "absent": self._absent_fault,
            "missing": self._missing_fault,
        }
        return faults[citation.kind](self._tree, citation)

    def has_failed(self, citation: Citation) -> bool:
        """Whether the project now shows otherwise, and does not merely fail to show it."""
        if citation.kind == "missing" and self._tree:
            return os.path.lexists(self._tree.folder / citation.where)
        return bool(self.fault(citation)) and not (self._tree and self._presence.unseen)

    def describe(self, citation: Citation) -> str:
        kind, where, quote = citation
        if kind == "commit":
            commit = self._commit(where)
            return f"Commit {cite(commit) if commit else where}"
        if kind == "absent":
            return f"No file{f' under {where}' if where else ''} has “{excerpt(quote, 120)}”."
        if kind == "missing":
            return f"There is no {where}."
        return f"{where} has “{excerpt(quote, 120)}”."

    def describe_lapsed(self, citation: Citation) -> str:
        """For a person. `fault` is worded for the agent."""
        return f"No longer so: {self.describe(citation)}"

    def reason(self, citation: Citation) -> Reason:
        """What a citation says, with the cited lines in their surroundings."""
        if self.fault(citation):
            return Reason(self.describe_lapsed(citation))
        text = self._text_of(citation) if citation.kind in ("file", "entry") else ""
        found = find_quotes(text, citation.quote)
        if not found:
            return Reason(self.describe(citation))
        return shown_lines(self.describe(citation), citation.where, text, found[0].rows)

    def _entry_fault(self, citation: Citation) -> str:
        if not self._view.card(citation.where):
            return f"The store has no file {citation.where}."
        return self._quote_fault(citation)

    def _file_fault(self, tree: WorkTree, citation: Citation) -> str:
        if self._is_in_store(tree, citation.where):
            return f'{citation.where} is part of the store. Cite it as {{"entry", "quote"}}.'
        if citation.where not in tree.files:
            return (
                f"{citation.where} is not a file of the project that can be cited. Give its path "
                "from the project's root. Links, and files that git ignores, do not count."
            )
        return self._quote_fault(citation)

    def _quote_fault(self, citation: Citation) -> str:
        if find_quotes(self._text_of(citation), citation.quote):
            return ""
        return f"{citation.where} does not have “{excerpt(citation.quote)}”. Copy it exactly."

    def _commit_fault(self, tree: WorkTree, citation: Citation) -> str:
        if self._commit(citation.where):
            return ""
        return f"The project has no commit {citation.where}. Give 7 or more hex digits of its id."

    def _absent_fault(self, tree: WorkTree, citation: Citation) -> str:
        folder, wanted = citation.where, citation.quote
        paths = [path for path in tree.files if is_at_or_under(path, folder)]
        if fault := self._unseen_fault(folder, wanted):
            return fault
        if folder and not paths:
            return f'The project has no files under {folder}. To say that, use {{"missing"}}.'
        for path in paths:
            is_audited = str(tree.folder / path) in self._view.instructions
            is_audited = is_audited or self._is_in_store(tree, path)
            data = None if is_audited else tree.read(path, _LARGEST_BYTES)
            if data and wanted.encode() in data and wanted in self._text_of(Citation("file", path)):
                line = find_quotes(self._text_of(Citation("file", path)), wanted)[0].line
                advice = "Give a longer text" + ("" if path == folder else ', or a narrower "in"')
                return f"“{excerpt(wanted)}” is not absent: see {path}:{line}. {advice}."
        return ""

    def _missing_fault(self, tree: WorkTree, citation: Citation) -> str:
        path = tree.folder / citation.where
        if not path.resolve().is_relative_to(tree.folder.resolve()):
            return f"{citation.where} leads out of the project."
        if os.path.lexists(path):
            return f"{citation.where} exists."
        if tree.ignored([citation.where]):
            return f"Git ignores {citation.where}, so it may exist on any other disk."
        if tree.has_left_out(citation.where) or self._presence.is_in_submodule(citation.where):
            return f"{citation.where} may be in a part of the project that is not checked out here."
        name = posixpath.basename(citation.where)
        for other in self._presence.files_in_submodules:
            if posixpath.basename(other) == name:
                return f"{citation.where} may only have moved: see {other}."
        return ""

    def _unseen_fault(self, folder: str, wanted: str) -> str:
        """A text is not absent if a submodule or an ignored file has it, or might have."""
        presence = self._presence
        if presence.unseen and (
            not folder or presence.is_in_submodule(folder) or presence.is_sparse
        ):
            return f"That cannot be shown here: {presence.unseen}."
        for path, data in presence.outlying_files():
            is_inside = is_at_or_under(path, folder)
            if is_inside and wanted.encode() in data and wanted in masked(decode(data)):
                return f"“{excerpt(wanted)}” is not absent: {path} has it."
        return ""

    @cached_property
    def _presence(self) -> Presence:
        assert self._tree is not None
        return Presence(self._tree, ProjectHistory.of(self._tree))

    def _commit(self, name: str) -> Commit | None:
        repository = self._tree.repository if self._tree else None
        return repository.commit(name) if repository else None

    def _is_in_store(self, tree: WorkTree, path: str) -> bool:
        root = self._view.root
        if root == tree.folder:
            return self._view.card(path) is not None
        return root.is_relative_to(tree.folder) and (tree.folder / path).is_relative_to(root)

    def _text_of(self, citation: Citation) -> str:
        if citation.kind == "entry":
            doc = self._view.optional_document(citation.where)
            return masked("\n".join(doc.lines)) if doc else ""
        if citation.where not in self._texts and self._tree:
            data = self._tree.read(citation.where, _LARGEST_BYTES) or b""
            self._texts[citation.where] = masked("\n".join(split_lines(decode(data))))
        return self._texts.get(citation.where, "")


def vouched_for(view: View, proposal: Proposal) -> list[Ref]:
    """The words of the store that a proposal's citations stand behind, if they are still there."""
    found = []
    for edit in proposal.edits if proposal.evidence else ():
        words = edit.quote if proposal.verdict == "holds" else proposal.operation and edit.text
        doc = view.optional_document(edit.path)
        if doc and words and (refs := refs_to_quote(doc, words)):
            found.append(min(refs, key=lambda ref: abs((ref.line or 1) - (edit.line or 1))))
    return found


def evidence_gone_findings(
    view: View, tree: WorkTree | None, proposals: Sequence[Proposal]
) -> Iterator[Finding]:
    check = CitationCheck(view, tree)
    for proposal in proposals:
        refs = vouched_for(view, proposal)
        watched = [one for one in proposal.evidence if one.kind != "commit"] if refs else []
        failed = next((one for one in watched if check.has_failed(one)), None) if tree else None
        if failed is None or tree is None:
            continue
        found = f"An audit found on {spoken_day(proposal.day)}: {check.describe(failed)}"
        why = reasons(found, _what_changed(tree, failed))
        story = f"{proposal.id} {failed.where} {failed.quote}"
        for ref in refs:
            message = f"The evidence for “{excerpt(ref.words)}” has gone"
            yield doubt(view, "evidence-gone", ref, message, why, story)


def _what_changed(tree: WorkTree, citation: Citation) -> str:
    """Name the commit that took away the quote, or brought what was absent."""
    wanted = max(citation.quote.encode().split(b"\n"), key=len).strip()
    try:
        history = tree.repository.history(MOST_COMMITS) if tree.repository and tree.head else ()
        for commit, patches in by_commit(history):
            if any(_undoes(patch, citation, wanted) for patch in patches):
                return f"That changed in {cite(commit)}"
    except GitError as error:
        return f"That is no longer so. The commit is unknown: {error}."
    return "That is no longer so, by a change that is not committed."


def _undoes(patch: Patch, citation: Citation, wanted: bytes) -> bool:
    if citation.kind == "missing":
        return is_at_or_under(patch.path, citation.where) and patch.path != patch.old_path
    if citation.kind == "absent":
        return patch.path.startswith(citation.where) and any(wanted in line for line in patch.added)
    if patch.old_path != citation.where:
        return False
    had, has = (any(wanted in line for line in lines) for lines in (patch.removed, patch.added))
    return patch.path != patch.old_path or (had and not has)
