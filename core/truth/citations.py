"""Checking an audit's evidence, and `evidence-gone`: what it cited has since left the project."""

import os
from collections.abc import Iterator, Sequence

from memtend.core.actions.corrections import find_spots
from memtend.core.finding import Excerpt
from memtend.core.plan import Correction
from memtend.core.project.git import GitError
from memtend.core.project.patches import Commit, Patch
from memtend.core.project.project_history import MOST_COMMITS
from memtend.core.project.work_tree import WorkTree
from memtend.core.storage.proposals import Citation, Proposal
from memtend.core.text.dates import spoken_day
from memtend.core.text.encoding import decode, split_lines
from memtend.core.text.excerpts import excerpt
from memtend.core.text.quotes import find_quotes
from memtend.core.text.secrets import masked
from memtend.core.truth.suspect import Place, Suspect, cite
from memtend.core.view import View

_LARGEST_BYTES = 16 * 1024 * 1024
_AROUND, _MOST_SHOWN = 2, 12  # Lines.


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

    def excerpt(self, citation: Citation) -> Excerpt | None:
        """The cited lines in their surroundings."""
        text = self._text_of(citation) if citation.kind in ("file", "entry") else ""
        found = find_quotes(text, citation.quote)
        if not found:
            return None
        rows, lines = found[0].rows, text.split("\n")
        first = max(rows.start - _AROUND, 0)
        shown = lines[first : min(rows.stop + _AROUND, first + _MOST_SHOWN)]
        return Excerpt(
            self.describe(citation),
            citation.where,
            first + 1,
            tuple(shown),
            range(rows.start + 1, rows.stop + 1),
        )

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
        paths = [p for p in tree.files if not folder or f"{p}/".startswith(f"{folder}/")]
        if folder and not paths:
            return f'The project has no files under {folder}. To say that, use {{"missing"}}.'
        for path in paths:
            data = None if self._is_in_store(tree, path) else tree.read(path, _LARGEST_BYTES)
            if data and wanted.encode() in data and wanted in self._text_of(Citation("file", path)):
                line = find_quotes(self._text_of(Citation("file", path)), wanted)[0].line
                advice = "Give a longer text" + ("" if path == folder else ', or a narrower "in"')
                return f"“{excerpt(wanted)}” is not absent: see {path}:{line}. {advice}."
        return ""

    def _missing_fault(self, tree: WorkTree, citation: Citation) -> str:
        path = tree.folder / citation.where
        if not path.resolve().is_relative_to(tree.folder.resolve()):
            return f"{citation.where} leads out of the project."
        return f"{citation.where} exists." if os.path.lexists(path) else ""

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


def vouched_for(view: View, proposal: Proposal) -> list[Correction]:
    """The words of the store that a proposal's citations stand behind, if they are still there."""
    found = []
    for edit in proposal.edits if proposal.evidence else ():
        words = edit.quote if proposal.verdict == "holds" else proposal.operation and edit.text
        doc = view.optional_document(edit.path)
        spots = find_spots(doc, words) if doc and words else []
        if words and spots:
            line = min((spot.line for spot in spots), key=lambda at: abs(at - (edit.line or 1)))
            found.append(Correction(edit.path, words, words, line))
    return found


def evidence_gone_suspects(
    view: View, tree: WorkTree | None, proposals: Sequence[Proposal]
) -> Iterator[Suspect]:
    check = CitationCheck(view, tree)
    for proposal in proposals:
        words = vouched_for(view, proposal)
        watched = [one for one in proposal.evidence if one.kind != "commit"] if words else []
        try:
            failed = next((one for one in watched if check.fault(one)), None) if tree else None
        except GitError:
            return  # The other rules say what is unknown.
        if failed and tree:
            yield Suspect(
                "evidence-gone",
                f"The evidence for “{excerpt(words[0].quote)}” has gone",
                tuple(Place(one.path, one.line or 1, one.quote) for one in words),
                (
                    f"An audit found on {spoken_day(proposal.day)}: {check.describe(failed)}",
                    _what_changed(tree, failed),
                ),
                0.85,
                f"{proposal.id} {failed.where} {failed.quote}",
            )


def _what_changed(tree: WorkTree, citation: Citation) -> str:
    """Name the commit that took away the quote, or brought what was absent."""
    wanted = max(citation.quote.encode().split(b"\n"), key=len).strip()
    commit = None
    try:
        for part in tree.repository.history(MOST_COMMITS) if tree.repository and tree.head else ():
            if isinstance(part, Commit):
                commit = part
            elif commit and _undoes(part, citation, wanted):
                return f"That changed in {cite(commit)}"
    except GitError as error:
        return f"That is no longer so. The commit is unknown: {error}."
    return "That is no longer so, by a change that is not committed."


def _undoes(patch: Patch, citation: Citation, wanted: bytes) -> bool:
    if citation.kind == "missing":
        return f"{patch.path}/".startswith(f"{citation.where}/") and patch.path != patch.old_path
    if citation.kind == "absent":
        return patch.path.startswith(citation.where) and any(wanted in line for line in patch.added)
    if patch.old_path != citation.where:
        return False
    had, has = (any(wanted in line for line in lines) for lines in (patch.removed, patch.added))
    return patch.path != patch.old_path or (had and not has)
