"""What could not be read as it was meant: files, frontmatter, dates and settings."""

from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.draft import Draft
from memtend.core.finding import Choice, Finding, Severity
from memtend.core.plan import Plan
from memtend.core.text.edits import set_field
from memtend.core.text.problem import Problem
from memtend.core.text.ref import at_place
from memtend.core.view import View

_WARNINGS = ("frontmatter-cut", "frontmatter-placeholder", "ambiguous-date")
_QUOTABLE = ("frontmatter-cut", "frontmatter-quoting")


def unreadable_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    settings = view.layout.settings(view)
    for problem in settings.problems:
        yield _finding(settings.file, problem)
    for card in sorted(card for card in view.cards.values() if card.problem):
        if not card.digest:
            severity: Severity = "warning" if card.path.endswith("/") else "error"
            yield Finding("unreadable", at_place(card.path), card.problem, severity)
            continue
        doc = view.optional_document(card.path)
        if doc:
            yield from (_finding(doc.path, problem) for problem in doc.problems)


def _finding(path: str, problem: Problem) -> Finding:
    # Text after ` #` may be a real comment. Only a person can tell, so that repair is not safe.
    safe = problem.rule == "frontmatter-quoting"
    quote = Choice(
        "f", "quote it", lambda view, _: _quote_field(view, path, problem.key), safe=safe
    )
    severity: Severity = "warning" if problem.rule in _WARNINGS else "error"
    choices = (quote,) if problem.rule in _QUOTABLE else ()
    return Finding(
        problem.rule, at_place(path, problem.line), problem.message, severity, choices=choices
    )


def _quote_field(view: View, path: str, key: str) -> Plan:
    draft = Draft(view)
    doc = draft.document(path)
    draft.write(path, set_field(doc, key, doc.value(key)).data)
    return draft.plan(f"Quote a field of {path}", bookkeeping=False)
