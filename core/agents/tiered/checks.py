"""What a tiered store is checked for, beside its caps."""

from collections.abc import Iterator

from memtend.core.agents.tiered import cold, hot, lifecycle, loops
from memtend.core.agents.tiered.decisions import LoggedDecision, advisory, approve
from memtend.core.agents.tiered.files import HOT, is_topic, open_or_start, type_in
from memtend.core.agents.tiered.wiki import bookkeeping
from memtend.core.check import Check, CheckContext, Topic
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Choice, Finding, Severity
from memtend.core.text.document import Document
from memtend.core.text.edits import set_field
from memtend.core.text.excerpts import shortened
from memtend.core.text.ref import at_place
from memtend.core.view import View

TYPES = (
    "project",
    "reference",
    "decision",
    "entity",
    "glossary",
    "open-loops",
    "entity-candidates",
)
_REQUIRED = ("name", "description", "type")


def _file_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    yield from _hot_cache_findings(view)
    for doc in view.documents(path for path in sorted(view.cards) if is_topic(view, path)):
        if doc.front.editable:  # Else its frontmatter is reported as unreadable.
            yield from _frontmatter_findings(doc)
        yield from (_advisory_finding(doc.path, decision) for decision in advisory(doc))
    for doc in view.documents(filter(view.layout.is_archived, sorted(view.cards))):
        if doc.field(cold.ORIGIN) and not cold.origin_of(view, doc):
            message = (
                f"`{cold.ORIGIN}` is no path for a WARM file, so a restore would have to guess."
            )
            line = doc.line_of_field(cold.ORIGIN)
            yield Finding("bad-origin", at_place(doc.path, line), message, "warning")


def _hot_cache_findings(view: View) -> Iterator[Finding]:
    if not view.exists(HOT):
        choice = repair_choice(
            "start one", "Start the hot cache", lambda d: d.put_bookkeeping(open_or_start(d, HOT))
        )
        message = "There is no hot cache, so the agent starts each session knowing nothing."
        yield Finding("missing-hot-cache", at_place(HOT), message, "warning", choices=(choice,))
    if doc := view.optional_document(HOT):
        for fact in doc.facts:
            for entry in filter(view.layout.is_archived, hot.entries_named_by(view, doc, fact)[:1]):
                message = f"This line is loaded at every start, but {entry} is archived."
                yield Finding(
                    "hot-but-archived", at_place(HOT, fact.line), message, about=fact.text
                )


def _frontmatter_findings(doc: Document) -> Iterator[Finding]:
    if missing := [key for key in _REQUIRED if not doc.key_path(key) or not doc.field(key)]:
        # The agent chooses files by description and type. The title stands in for a name.
        severity: Severity = "info" if missing == ["name"] else "warning"
        message = f"The frontmatter has no {' or '.join(f'`{key}`' for key in missing)}."
        fill = _fill_choice(doc.path, missing)
        yield Finding("schema", at_place(doc.path, 1), message, severity, (fill,))
    kind = doc.field("type")
    if kind and kind not in TYPES and kind.removesuffix("s") not in TYPES:
        message = f"The type “{kind}” is not one of {', '.join(TYPES)}."
        yield Finding("unknown-type", at_place(doc.path, doc.line_of_field("type")), message)


def _fill_choice(path: str, missing: list[str]) -> Choice:
    def fill(draft: Draft) -> None:
        doc = draft.document(path)
        first = next((fact.text for fact in doc.facts if fact.state == "current"), doc.title)
        for key, guess in zip(
            _REQUIRED, (doc.title, shortened(first, 150), type_in(path)), strict=True
        ):
            if key in missing and not (doc.key_path(key) and doc.field(key)):
                doc = set_field(doc, key, guess)
        draft.put_bookkeeping(doc)

    summary = f"Complete the frontmatter of {path}"
    return repair_choice("fill it in from the file", summary, fill, safe=missing == ["name"])


def _advisory_finding(path: str, decision: LoggedDecision) -> Finding:
    first = decision.facts[0]

    def work(draft: Draft) -> None:
        doc = draft.document(path)
        same = (one.facts[0] for one in advisory(doc) if one.title == decision.title)
        if fact := min(same, key=lambda one: abs(one.line - first.line), default=None):
            approve(draft, path, fact)

    choice = repair_choice("approve it", f"Approve a decision in {path}", work, safe=False)
    message = f"“{decision.title}” is advisory: the user has not approved it."
    return Finding("advisory-decision", at_place(path, first.line), message, choices=(choice,))


CHECKS = (
    Check("files", _file_findings),
    Check("old-loops", loops.findings),
    Check("wiki-sources", bookkeeping.findings),
    Check("open-loops", loops.review_findings, Topic.OPEN_LOOPS),
    Check("tiers", lifecycle.findings, Topic.LIFECYCLE),
)
