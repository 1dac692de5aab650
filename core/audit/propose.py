"""Taking an agent's proposals: each is checked against the store and the project."""

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from memtend.core.actions.corrections import corrected_text
from memtend.core.audit.accepting import accept
from memtend.core.audit.answers import MOST_AT_ONCE, Rejection, read_proposal
from memtend.core.audit.deciding import is_rejected, undecided
from memtend.core.audit.waiting import judged_statements, waiting, without_secrets
from memtend.core.broker import Broker
from memtend.core.check_context import work_tree_of
from memtend.core.errors import Clash, MemtendError
from memtend.core.guard import Guard
from memtend.core.layouts.shared.tombstones import is_record
from memtend.core.project.git import GitError
from memtend.core.storage.access import outside_target
from memtend.core.storage.proposals import Citation, Edit, Proposal
from memtend.core.text.card import digest
from memtend.core.text.excerpts import excerpt, shortened
from memtend.core.text.quotes import nearest_words
from memtend.core.text.ref import refs_to_quote
from memtend.core.truth.citations import CitationCheck, vouched_for
from memtend.core.view import View

_MOST_WAITING, _MOST_KEPT = 300, 5000
_LONGEST_NAME = 100


class Intake(NamedTuple):
    accepted: list[Proposal]
    rejected: list[tuple[int, str]]  # Each one's position, from 0, and the reason.


def propose(broker: Broker, values: Sequence[object]) -> Intake:
    """Keep the sound ones of what `split_answer` gave. Nothing in the store is written."""
    receipt = Intake([], [])

    def with_new(saved: list[Proposal]) -> list[Proposal]:
        # This runs under the lock, so that a purge cannot come between the check and the saving.
        broker.refresh()
        view = broker.view
        examiner = _Examiner(broker, view)
        standing = {one.id for one in waiting(view, broker.history.proposals())}
        kept = {p.id: p for p in saved if p.id in standing or _is_worth_keeping(view, p)}
        count = len(undecided(broker))
        for index, value in enumerate(values[:MOST_AT_ONCE]):
            try:
                proposal = examiner.examine(read_proposal(value))
                count += proposal.verdict != "holds" and proposal.id not in kept
                if len(kept) >= _MOST_KEPT or (
                    count > _MOST_WAITING and proposal.verdict != "holds"
                ):
                    raise Rejection(
                        "Too many proposals wait. Stop, until the person has decided them."
                    )
            except (MemtendError, GitError) as error:
                receipt.rejected.append((index, _reason(error)))
            else:
                kept[proposal.id] = proposal
                receipt.accepted.append(proposal)
        return list(kept.values()) if receipt.accepted else saved

    broker.history.update_proposals(with_new)
    if len(values) > MOST_AT_ONCE and not receipt.accepted:
        first = receipt.rejected[0][1]
        return Intake([], [(0, f"None of the first {MOST_AT_ONCE} is taken. The first: {first}")])
    if len(values) > MOST_AT_ONCE:
        too_many = f"At most {MOST_AT_ONCE} are taken at once. Send this one and the rest again."
        receipt.rejected.append((MOST_AT_ONCE, too_many))
    return receipt


def _reason(error: Exception) -> str:
    """A hint is left out: it is for a person, and may tell how to get past the guard."""
    if isinstance(error, MemtendError):
        return error.message
    return f"The evidence cannot be checked: {error}."


def _gist(text: str) -> str:
    """A rejected change must not come back with only a full stop more or less."""
    return " ".join(text.split()).strip(" .")


def _asked_by(proposal: Proposal) -> tuple[object, ...]:
    """What two proposals share if they ask for the same. A doubt is not a removal."""
    edits = ((e.path, _gist(e.quote), e.text is None, _gist(e.text or "")) for e in proposal.edits)
    return proposal.verdict == "holds", *sorted(edits)


def _is_worth_keeping(view: View, proposal: Proposal) -> bool:
    """An accepted one stays while its entry does, since an undo would bring it back."""
    if proposal.operation is not None:
        return any(view.card(edit.path) for edit in proposal.edits)
    return bool(vouched_for(view, proposal))


class _Examiner:
    """Quotes are looked for with secrets masked, so that none can test a guess at one."""

    def __init__(self, broker: Broker, view: View) -> None:
        self._view = view
        self._inside = view.with_access("inside")
        self._tried: set[str] = set()  # The files for which a proposal has been planned.
        self._masked = self._view.with_access("masked")
        self._tree = work_tree_of(broker)
        self._citations = CitationCheck(self._masked, self._tree)
        self._guard = Guard(self._view)
        self._muted = broker.history.review_state.muted
        known = broker.history.proposals()
        self._accepted = {one.id for one in known if one.operation is not None}
        # One of version 1 has an id of another making, by which it may have been rejected.
        old = (one for one in known if not any(edit.judged for edit in one.edits))
        self._old_ids = {_asked_by(one): one.id for one in old}

    def examine(self, proposal: Proposal) -> Proposal:
        """Return the proposal as it is to be kept, or raise the reason why it is not."""
        for text in proposal.texts():
            for violation in self._guard.violations(text):
                what = (
                    "a secret" if violation.rule == "secret" else "a subject that is not kept here"
                )
                raise Rejection(f"It seems to hold {what}. Leave that out, or quote around it.")
        edits = tuple(map(self._edit, proposal.edits))
        evidence = tuple(self._citation(one, edits) for one in proposal.evidence)
        proposal = proposal._replace(edits=edits, evidence=evidence, day=str(self._view.today))
        statements = [(r.text, r.context, r.rank, r.nth) for edit in edits for r in edit.judged]
        own_id = digest(ascii((_asked_by(proposal), sorted(statements))).encode())[:8]
        proposal = proposal._replace(id=self._old_ids.get(_asked_by(proposal), own_id))
        if is_rejected(self._muted, proposal):
            raise Rejection("The person has already rejected this change. Do not propose it again.")
        if proposal.id in self._accepted and proposal.verdict in ("new", "unsure"):
            raise Rejection("The person has already accepted this.")
        if proposal.verdict != "holds":
            self._try(proposal)
        return proposal

    def _edit(self, edit: Edit) -> Edit:
        path = self._store_path(edit.path, may_be_new=not edit.quote)
        if not edit.quote:
            return edit._replace(path=path)
        doc = without_secrets(self._inside.document(path))
        refs, quoted = refs_to_quote(doc, edit.quote), f"“{excerpt(edit.quote)}”"
        if not refs:
            near = nearest_words(doc.lines, edit.quote)
            hint = f" Line {near[0]} has “{shortened(near[1], 160)}”." if near else ""
            raise Rejection(
                f"{path} does not have {quoted}. Copy it exactly, with its markdown.{hint}"
            )
        chosen = refs
        if len(refs) > 1:
            breaks = edit.quote.strip().count("\n")
            chosen = [ref for ref in refs if 0 <= (edit.line or 0) - (ref.line or 1) <= breaks]
        if len(chosen) != 1:
            lines = ", ".join(str(ref.line) for ref in refs[:10])
            raise Rejection(f'{path} has {quoted} on lines {lines}. Quote more, or add "line".')
        return edit._replace(
            path=path, line=chosen[0].line, judged=judged_statements(doc, chosen[0])
        )

    def _store_path(self, given: str, *, may_be_new: bool = False) -> str:
        view = self._view
        ways = [_relative(given, view.root)]
        if self._tree:  # From the project's root, as the agent's tools would give it.
            ways.append(_relative(str(self._tree.folder / given), view.root))
        path = next(filter(None, map(view.locate, filter(None, ways))), None)
        if path is None and self._tree:
            card = view.instructions.get(os.path.normpath(self._tree.folder / given.strip()))
            if card and card.type == "project" and card.digest:
                return card.path
        if path is None and may_be_new and ways[0] and view.layout.holds(ways[0]):
            _require_place_for_entry(view, ways[0])
            return ways[0]
        if path is None or is_record(view, path) or outside_target(view.root, path):
            raise Rejection(f"{given} is not a file of the store. Only those can be changed.")
        return path

    def _citation(self, citation: Citation, edits: Sequence[Edit]) -> Citation:
        if citation.kind == "entry":
            citation = citation._replace(where=self._store_path(citation.where))
            if any((edit.path, edit.quote) == citation[1:] for edit in edits):
                raise Rejection("A statement cannot be its own evidence.")
        elif citation.kind != "commit" and citation.where and self._tree:
            path = _relative(citation.where, self._tree.folder)
            if path is None or (not path and citation.kind != "absent"):
                raise Rejection(f"{citation.where} is outside the project.")
            citation = citation._replace(where=path)
        if fault := self._citations.fault(citation):
            raise Rejection(fault)
        return citation

    def _try(self, proposal: Proposal) -> None:
        """Plan it, to find now what would stop a person from accepting it."""
        inside = self._inside
        if not self._is_plain_rewording(proposal):
            try:
                plan = accept(inside, proposal)
            except Clash:
                raise Rejection("Two of its edits overlap. Make them one.") from None
            self._guard.check(plan)
            if not plan.changes:
                raise Rejection('It changes nothing. For a statement that is right, use "holds".')
            self._tried.update(edit.path for edit in proposal.edits)
        for edit in proposal.edits if proposal.verdict == "new" else ():
            card = inside.card(edit.path)
            if edit.quote.strip() not in (edit.text or "") and card and card.role != "inbox":
                raise Rejection(
                    f'"new" only adds to {edit.path}: repeat the quote in "text". '
                    'To change it, use "changed" or "false", with evidence.'
                )
        saved = sum(len(edit.quote) - len(edit.text or "") for edit in proposal.edits)
        if proposal.verdict == "shorter" and saved <= 0:
            raise Rejection("Its text is no shorter than its quotes.")

    def _is_plain_rewording(self, proposal: Proposal) -> bool:
        """Whether it changes some words of one fact, in a file that has taken another proposal.

        Such a one is judged by that fact alone. To plan each would read a long file for each.
        """
        edit = proposal.edits[0]
        if len(proposal.edits) > 1 or len(edit.judged) != 1 or edit.path not in self._tried:
            return False
        ref = edit.judged[0]
        if ref.kind not in ("fact", "index row") or edit.text is None:
            return False
        new = corrected_text(ref.text, ref, edit.text)
        # Any encoding has room for ASCII.
        is_safe = new is not None and edit.text.isascii() and not any(self._guard.violations(new))
        return is_safe and new != ref.text


def _require_place_for_entry(view: View, path: str) -> None:
    folders = [folder.as_posix() for folder in PurePosixPath(path).parents[:-1]]
    if len(posixpath.basename(path)) > _LONGEST_NAME:
        raise Rejection(f"The name of a new entry may have at most {_LONGEST_NAME} characters.")
    if view.layout.is_archived(path) or any(part[0] == "." for part in path.split("/")):
        raise Rejection(f"{path} is hidden or archived, so it is no place for a new entry.")
    if file := next(filter(view.card, folders), None):
        raise Rejection(f"{file} is a file, and not a folder.")


def _relative(given: str, root: Path) -> str | None:
    """A path from this root, or None if it leaves it."""
    path = posixpath.normpath(given.strip().replace("\\", "/"))
    if os.path.isabs(path):
        if not Path(path).is_relative_to(root):
            return None
        path = Path(path).relative_to(root).as_posix()
    if path.split("/")[0] in ("..", "~") or ".git" in path.lower().split("/"):
        return None
    return "" if path == "." else path
