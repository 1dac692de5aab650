"""The deletion review's questions. An entry is asked if it is over, and a line if it was true."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from memtend.core.actions import entries, facts
from memtend.core.check import CheckContext
from memtend.core.checks.privacy import privacy_findings
from memtend.core.finding import Choice, Finding, acting, no_change
from memtend.core.layouts.shared.tombstones import is_record
from memtend.core.loading.loaded import estimate_tokens
from memtend.core.plan import Plan
from memtend.core.review.bundles import ONE_BY_ONE
from memtend.core.review.kinds import PROPOSALS, ReviewKind
from memtend.core.review.stale import correct_choice
from memtend.core.review.subject import SearchedSubject
from memtend.core.text.document import Document
from memtend.core.text.encoding import decode
from memtend.core.text.facts import Fact
from memtend.core.text.names import counted
from memtend.core.text.ref import entry_ref, ref_to
from memtend.core.truth.finished import finished_findings, is_it_over
from memtend.core.view import View


def kinds_for_search(subject: Callable[[], SearchedSubject]) -> list[ReviewKind]:
    def about_it(context: CheckContext) -> Iterator[Finding]:
        for path in subject().entries:
            yield _with_purge(is_it_over(context.view, path, subject().where_found(path)))

    return [
        ReviewKind("About it", about_it),
        ReviewKind("Only linked to it", lambda c: entry_findings(c.view, subject().hangers_on())),
        ReviewKind("Mentions", lambda c: (_mention_finding(*one) for one in subject().mentions())),
    ]


def entry_findings(view: View, paths: Iterable[str]) -> Iterator[Finding]:
    for path in paths:
        if path in view.cards and not view.layout.is_index(path):
            yield _with_purge(is_it_over(view, path))


def fact_findings(doc: Document, chosen: Iterable[Fact]) -> Iterator[Finding]:
    for fact in chosen:
        ref, path = ref_to(doc, fact), doc.path
        choices = [no_change("y", "yes: keep it")]
        if fact.state != "superseded":
            confirm = acting(facts.confirm, path, ref)
            choices.append(Choice("c", "yes, and I have checked it today", confirm))
            choices.append(correct_choice("yes, but it has changed: correct it", ref))
        choices += [Choice("x", "no: remove it", acting(facts.retract, path, ref)), _purge("")]
        message = f"{doc.title}: {fact.text}"
        yield Finding("deletion", (ref,), message, choices=tuple(choices), suggests=False)


def tokens_freed(view: View, plan: Plan) -> int:
    """How much less there is for the agent to read afterwards. The archive does not count."""

    def tokens(path: str, data: bytes | None) -> int:
        return 0 if view.layout.is_archived(path) else estimate_tokens(decode(data or b""))

    changes = (one for one in plan.changes if one.before or not view.layout.is_index(one.path))
    return sum(tokens(c.source or c.path, c.before) - tokens(c.path, c.after) for c in changes)


def _mention_finding(doc: Document, mentions: Sequence[Fact]) -> Finding:
    members = tuple(fact_findings(doc, mentions))
    if len(members) == 1:
        return members[0]
    refs, lines = tuple(member.refs[0] for member in members), counted(len(members), "line")
    remove = acting(facts.on_each, facts.retract, refs, f"Retract {lines} in {doc.path}")
    choices = (no_change("y", "keep them"), Choice("x", f"remove {lines}", remove), ONE_BY_ONE)
    message = f"{doc.title}: {lines}"
    return Finding("mentions", refs, message, choices=choices, suggests=False, members=members)


def _finished(context: CheckContext) -> Iterator[Finding]:
    found = finished_findings(context)
    return (_with_purge(one) for one in found if not context.is_muted(one.key))


def _proposed_endings(context: CheckContext) -> Iterator[Finding]:
    return (one for one in PROPOSALS.find(context) if one.refs[0].kind == "entry")


def _empty_files(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    for card in sorted(view.cards.values()):
        if is_record(view, card.path) or not card.digest:
            continue
        if card.role == "pointer":
            why = "left behind by a merge, and nothing links to it"
        elif card.role == "entry" and not card.facts and _is_empty(view.document(card.path)):
            why = "an empty entry"
        else:
            continue
        if not view.backlinks(card.path):
            remove = Choice("x", "remove it", acting(entries.delete, card.path))
            choices = (remove, no_change("y", "keep it"))
            yield Finding("unneeded", (entry_ref(card.path, why),), card.title, choices=choices)


def _is_empty(doc: Document) -> bool:
    return not (doc.facts or doc.front.fields)


def _with_purge(found: Finding) -> Finding:
    return found._replace(choices=(*found.choices, _purge(found.message)))


def _purge(name: str) -> Choice:
    return Choice("p", "it must be forgotten: purge it", opens="purge", initial=name)


WHAT_HAS_ENDED = (
    PROPOSALS._replace(find=_proposed_endings),
    ReviewKind("Finished", _finished),
    ReviewKind("Empty files", _empty_files),
    ReviewKind("Secrets", lambda context: (f for f in privacy_findings(context) if f.choices)),
)
