"""Which proposals still wait: those whose statements stand as they were judged."""

from collections.abc import Sequence
from functools import lru_cache

from memtend.core.actions.corrections import corrected_text
from memtend.core.storage.proposals import Edit, Proposal
from memtend.core.text.card import digest
from memtend.core.text.document import Document
from memtend.core.text.names import one_line
from memtend.core.text.ref import Ref, entry_ref, locate, quoted_span, ref_to, refs_to_quote
from memtend.core.text.secrets import masked
from memtend.core.text.statements import statement_at
from memtend.core.view import View


def waiting(view: View, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Those that are not accepted, have not lapsed, and ask for something."""
    accepted = sorted((one for one in proposals if one.operation), key=lambda p: p.operation or 0)
    made = [edit for one in accepted for edit in one.edits if edit.judged and edit.text is not None]
    found = []
    for proposal in proposals:
        if proposal.verdict == "holds" or proposal.operation is not None:
            continue
        if made and refs_of(view, proposal) is None:
            proposal = proposal._replace(edits=tuple(_after(view, e, made) for e in proposal.edits))
        if refs_of(view, proposal) is not None:
            found.append(proposal)
    return found


def refs_of(view: View, proposal: Proposal) -> list[Ref] | None:
    """Point to what each edit changes, or to the file that it adds to. None if it has lapsed."""
    if not all(map(view.card, proposal.homes)):
        return None
    if proposal.entry and not _entries_stand(view, proposal):
        return None
    refs = []
    for edit in proposal.edits:
        ref = _ref_of(view, edit, proposal.day) if edit.quote else Ref(edit.path)
        if ref is None:
            return None
        refs.append(ref)
    return refs


def places_of(view: View, proposal: Proposal) -> list[Ref]:
    """Point to all that a waiting proposal is about: its entries, and then its edits."""
    entries = filter(None, [proposal.entry, proposal.into] if proposal.entry else [])
    return [*map(entry_ref, entries), *(refs_of(view, proposal) or ())]


def digest_of_sayings(view: View, proposal: Proposal) -> str:
    """It changes with what a proposal's entries say, and not when a link in them is mended."""
    said = []
    for doc in view.documents([path for path in (proposal.entry, proposal.into) if path]):
        linking = {link.row for link in doc.links}
        for fact in without_secrets(doc).facts:
            has_link = not linking.isdisjoint(range(fact.block.start, fact.block.end))
            said.append("" if has_link else fact.text)
    return digest(ascii(said).encode())[:16]


def _entries_stand(view: View, proposal: Proposal) -> bool:
    cards = map(view.card, filter(None, [proposal.entry, proposal.into]))
    if not all(card and card.is_entry for card in cards):
        return False
    return not proposal.seen or proposal.seen == digest_of_sayings(view, proposal)


@lru_cache(maxsize=64)
def without_secrets(doc: Document) -> Document:
    """A file as an agent may judge it, and as a proposal may quote it. It has the same rows."""
    text = masked(doc.text)
    return (
        doc if text == doc.text else type(doc)(doc.path, text.encode(errors="replace"), doc.dialect)
    )


def judged_statements(doc: Document, ref: Ref) -> tuple[Ref, ...]:
    """Point to the statement in which a quote starts, and to the one in which it ends."""
    first = locate(doc, ref)
    span = quoted_span(doc, first, ref) if first else None
    last = statement_at(doc, span.rows[-1]) if span else None
    return (ref,) if last is None or last is first else (ref, ref_to(doc, last))


def _ref_of(view: View, edit: Edit, day: str) -> Ref | None:
    doc = view.optional_document(edit.path)
    if doc is None:
        return None
    if not edit.judged:
        card = view.card(edit.path)
        return _ref_of_version_1(doc, edit, bool(card and card.changed[:10] < day))
    shown = without_secrets(doc)
    # What stands under a heading matters only to an edit that would take it all away.
    judged = [ref._replace(members="") if edit.text != "" else ref for ref in edit.judged]
    found = [locate(shown, ref) for ref in judged]
    statement = statement_at(doc, found[0].rows.start) if found[0] and all(found) else None
    if statement is None:
        return None
    ref = ref_to(doc, statement)._replace(quote=edit.quote, nth=judged[0].nth)
    span = quoted_span(doc, statement, ref)
    if span is None and one_line(edit.quote) not in one_line(statement.text):
        return None
    return ref._replace(line=span.line) if span else ref


def _ref_of_version_1(doc: Document, edit: Edit, is_untouched: bool) -> Ref | None:
    """It knows only its quote and its line. The quote stood once then, or else in a known line."""
    refs = refs_to_quote(doc, edit.quote)
    if edit.within:
        refs = [ref for ref in refs if doc.lines[(ref.line or 1) - 1] == edit.within]
    in_place = [ref for ref in refs if ref.line == edit.line]
    if len(refs) != 1 and not (edit.within and in_place):
        return None
    if in_place and (is_untouched or edit.within):
        return in_place[0]
    # If the new words are there too, the change may be made, and the quote in another statement.
    is_made = edit.text and edit.text not in edit.quote and refs_to_quote(doc, edit.text)
    return None if is_made else refs[0]


def _after(view: View, edit: Edit, made: list[Edit]) -> Edit:
    """Follow a statement through the changes that a person accepted in it, or above it."""
    doc = view.optional_document(edit.path)
    if doc is None or not edit.judged:
        return edit
    made = [other for other in made if other.path == edit.path]
    old = edit.judged[0]
    wanted = _text_after(old.text, made), tuple(_text_after(text, made) for text in old.context)
    if wanted == (old.text, old.context):
        return edit
    shown = without_secrets(doc)
    refs = [ref for ref in refs_to_quote(shown, edit.quote) if (ref.text, ref.context) == wanted]
    return edit._replace(judged=judged_statements(shown, refs[0])) if len(refs) == 1 else edit


def _text_after(text: str, made: list[Edit]) -> str:
    versions = {text}
    for edit in made:
        if edit.judged[0].text in versions:
            text = one_line(corrected_text(text, edit.judged[0], edit.text or "") or text)
            versions.add(text)
    return text
