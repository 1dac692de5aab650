"""Checking one proposal against the store and the project."""

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from memtend.core.actions.corrections import corrected_text
from memtend.core.audit.accepting import accept, home_of, item_at
from memtend.core.audit.answers import Rejection
from memtend.core.audit.copies import from_copy
from memtend.core.audit.deciding import is_rejected
from memtend.core.audit.waiting import (
    digest_of_sayings,
    judged_statements,
    without_secrets,
)
from memtend.core.broker import Broker
from memtend.core.check_context import work_tree_of
from memtend.core.errors import Clash
from memtend.core.guard import Guard
from memtend.core.layouts.shared.tombstones import is_record
from memtend.core.storage.access import outside_target
from memtend.core.storage.proposals import Citation, Edit, Proposal
from memtend.core.text.card import digest
from memtend.core.text.excerpts import excerpt, shortened
from memtend.core.text.quotes import nearest_words
from memtend.core.text.ref import refs_to_quote
from memtend.core.truth.citations import CitationCheck
from memtend.core.view import View

ALREADY_DECIDED = (
    "The person has already rejected or already accepted this. Do not propose it again."
)
_LONGEST_NAME = 100


class Examiner:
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
        old = (one for one in known if not (one.entry or any(edit.judged for edit in one.edits)))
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
        if proposal.entry:
            proposal = self._with_entries(proposal)
        elif proposal.verdict == "file":
            proposal = self._with_home(proposal, edits[0])
        evidence = tuple(self._citation(one, edits) for one in proposal.evidence)
        added_to = [proposal.into, *(edit.path for edit in edits if not edit.quote)]
        homes = tuple(filter(self._view.card, added_to))
        today = str(self._view.today)
        proposal = proposal._replace(edits=edits, evidence=evidence, day=today, homes=homes)
        statements = [(r.text, r.context, r.rank, r.nth) for edit in edits for r in edit.judged]
        if proposal.entry:  # Other lessons do not make it another question.
            statements = [(proposal.seen, (), 0, 0)]
        own_id = digest(ascii((_asked_by(proposal), sorted(statements))).encode())[:8]
        proposal = proposal._replace(id=self._old_ids.get(_asked_by(proposal), own_id))
        if is_rejected(self._muted, proposal):
            raise Rejection(ALREADY_DECIDED)
        if proposal.id in self._accepted and proposal.verdict in ("new", "unsure"):
            raise Rejection(ALREADY_DECIDED)
        if proposal.verdict != "holds":
            self._try(proposal)
        return proposal

    def _with_entries(self, proposal: Proposal) -> Proposal:
        into = proposal.into and self._entry_path(proposal.into)
        proposal = proposal._replace(entry=self._entry_path(proposal.entry), into=into)
        if proposal.verdict == "same" and not proposal.edits:
            return proposal  # A plain merge loses nothing, whatever the two have come to say.
        return proposal._replace(seen=digest_of_sayings(self._inside, proposal))

    def _with_home(self, proposal: Proposal, item: Edit) -> Proposal:
        if item_at(self._inside, item.judged[0]) is None:
            raise Rejection(
                f"That is not in the inbox as an item of {item.path}. Quote an item's first line."
            )
        into = proposal.into and self._store_path(proposal.into, may_be_new=True)
        if into and (home := home_of(self._view, into, proposal.title)) not in (None, into):
            raise Rejection(f'{home} has that name. File it there, or give another "title".')
        return proposal._replace(into=into)

    def _entry_path(self, given: str) -> str:
        path = self._store_path(given)
        card = self._view.card(path)
        if not (card and card.is_entry):
            raise Rejection(f"{path} is not an entry.")
        return path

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
            file = self._tree.folder / from_copy(given.strip())
            card = view.instructions.get(os.path.normpath(file))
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
        if proposal.verdict == "finished" and any(
            edit.path == proposal.entry for edit in proposal.edits
        ):
            raise Rejection("Its edits must keep the lessons in another entry, which stays.")
        saved = sum(len(e.quote) - len(e.text or "") for e in proposal.edits if e.quote)
        if proposal.verdict == "shorter" and saved <= 0:
            raise Rejection("Its text is no shorter than its quotes.")

    def _is_plain_rewording(self, proposal: Proposal) -> bool:
        """Whether it changes some words of one fact, in a file that has taken another proposal.

        Such a one is judged by that fact alone. To plan each would read a long file for each.
        """
        if proposal.entry or len(proposal.edits) != 1:
            return False
        edit = proposal.edits[0]
        if len(edit.judged) != 1 or edit.path not in self._tried:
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
    path = posixpath.normpath(from_copy(given.strip().replace("\\", "/")))
    if os.path.isabs(path):
        if not Path(path).is_relative_to(root):
            return None
        path = Path(path).relative_to(root).as_posix()
    if path.split("/")[0] in ("..", "~") or ".git" in path.lower().split("/"):
        return None
    return "" if path == "." else path


def _gist(text: str) -> str:
    """A rejected change must not come back with only a full stop more or less."""
    return " ".join(text.split()).strip(" .")


def _asked_by(proposal: Proposal) -> tuple[object, ...]:
    """What two proposals share if they ask for the same. A doubt is not a removal."""
    edits = ((e.path, _gist(e.quote), e.text is None, _gist(e.text or "")) for e in proposal.edits)
    asked: tuple[object, ...] = proposal.verdict == "holds", *sorted(edits)
    if proposal.verdict in ("file", "conflict"):
        return *asked, proposal.verdict, proposal.into
    return (proposal.entry, proposal.into) if proposal.entry else asked
