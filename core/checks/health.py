"""Running the health checks, which are all that `memtend check` looks for."""

from collections.abc import Collection, Iterator

from memtend.core.check import Check, CheckContext, Topic
from memtend.core.checks.registry import HEALTH_CHECKS, PRIVACY
from memtend.core.checks.sync_conflicts import conflict_copies, copy_finding
from memtend.core.finding import Choice, Finding
from memtend.core.storage.passed_files import PassedFiles
from memtend.core.text.card import digest
from memtend.core.view import View

# Files. In a larger store, checking again after each change would make the browser's keys lag.
MOST_TO_CHECK = 2000


def health_findings(view: View, passed: PassedFiles | None = None) -> Iterator[Finding]:
    """Run the health checks. With `passed`, a file that has passed a check is not read again.

    A sync-conflict copy is one finding. Only the privacy check looks inside it, and no repair
    gives it a row or counts it.
    """
    copies = conflict_copies(view)
    for copy, original in copies.items():
        yield copy_finding(view, copy, original)
    without_copies = view.without(copies) if copies else view
    own = [check for check in view.layout.checks if check.topic == Topic.HEALTH]
    for check in (*HEALTH_CHECKS, *own):
        if check is PRIVACY or not copies:
            yield from _run(check, view, passed)
            continue
        for finding in _run(check, without_copies, passed):
            choices = tuple(_choice_without_copies(copies, choice) for choice in finding.choices)
            yield finding._replace(choices=choices)


def _run(check: Check, view: View, passed: PassedFiles | None) -> list[Finding]:
    if passed is None or check.per_file is None:
        return list(check.find(CheckContext(view)))
    inputs = check.per_file(view)
    known = passed.read(check.id, inputs)
    cards = {path: card for path, card in sorted(view.cards.items()) if card.digest}
    to_check = [path for path, card in cards.items() if passed.key_of(card) not in known]
    findings = list(check.find(CheckContext(view, to_check)))
    if to_check:
        failed = {finding.path for finding in findings}
        # A file may have changed since its card was made, and then other bytes were checked.
        same = {
            doc.path
            for doc in view.documents(to_check)
            if digest(doc.data) == cards[doc.path].digest
        }
        unsure = failed | (set(to_check) - same)
        passed.write(check.id, inputs, [card for path, card in cards.items() if path not in unsure])
    return findings


def _choice_without_copies(copies: Collection[str], choice: Choice) -> Choice:
    if choice.act is None:
        return choice
    return choice._replace(act=lambda view, answer: choice.plan(view.without(copies), answer))
