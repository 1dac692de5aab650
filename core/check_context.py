"""Gathering all that the review's checks may look at, and keeping what they find."""

import threading
from collections.abc import Callable
from functools import cache, partial

from memtend.core.broker import Broker
from memtend.core.check import CheckContext
from memtend.core.finding import Finding
from memtend.core.layouts.project_folder import checkout_of, folder_to_compare
from memtend.core.plan import Change
from memtend.core.project.work_tree import WorkTree
from memtend.core.view import View

# Raise it whenever a cached rule could find something else than before.
_VERSION = 6
# So that a review waits for the browser's run of the same rule, and reads its result.
_one_at_a_time = threading.RLock()


def work_tree_of(broker: Broker) -> WorkTree | None:
    folder = folder_to_compare(broker.layout, broker.dirs.home)
    return WorkTree(folder, broker.root) if folder else None


def check_context(broker: Broker, *, with_git: bool = True) -> CheckContext:
    history = broker.history
    review_state = history.review_state
    last_review = review_state.ended

    @cache
    def external_changes() -> tuple[list[Change], str]:
        changes = history.changes()
        if last_review or not with_git:
            return changes, ""
        known = {change.path for change in changes}
        week = history.find_last_week()
        return [*changes, *(one for one in week.changes if one.path not in known)], week.unknown

    return CheckContext(
        broker.view,
        nearness=broker.nearness,
        external_changes=external_changes,
        own_changes=history.own_changes(),
        uses=history.uses(),
        last_review=last_review,
        project=checkout_of(broker.layout, broker.dirs.home),
        dirs=broker.dirs,
        passed_files=broker.passed_files,
        health={},
        remembered=partial(_remembered, broker),
        line_ages=history.line_ages,
        proposals=history.proposals,
        work_tree=work_tree_of(broker) if with_git else None,
        muted=review_state.muted,
        is_muted=partial(review_state.is_muted, today=broker.clock().date()),
    )


def _remembered(
    broker: Broker, name: str, view: View, more: object, find: Callable[[], list[Finding]]
) -> list[Finding]:
    """A result is kept until the store, the day or `more` changes."""
    if view.cards is not broker.view.cards:  # It is a part of the store, or an older state.
        return find()
    files = sorted((path, card.digest) for path, card in view.cards.items())
    files += [(path, card.digest + card.loads) for path, card in view.instructions.items()]
    inputs = _VERSION, view.today, files, more
    with _one_at_a_time:
        found: list[Finding] | None = broker.results.read(name, inputs)
        if found is None:
            found = find()
            if view.cards is broker.view.cards:  # A purge may have come between.
                broker.results.write(name, inputs, found)
    return found
