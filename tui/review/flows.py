"""The keys that start a review: weekly, inbox, health and deletion."""

import asyncio
from collections.abc import Sequence
from functools import cache, partial

from memtend.core.audit.jobs import Job
from memtend.core.review.deletion import (
    WHAT_HAS_ENDED,
    entry_findings,
    fact_findings,
    kinds_for_search,
)
from memtend.core.review.diary_notes import count_inbox, older_notes
from memtend.core.review.kinds import BACKLOG, HEALTH, INBOX, PROPOSALS, ReviewKind
from memtend.core.review.session import Review
from memtend.core.review.subject import SearchedSubject
from memtend.core.text.names import counted
from memtend.tui.flows.asking import ask_agent
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.purge import purge_named
from memtend.tui.flows.writing import commit
from memtend.tui.review.deletion_screen import DeletionReviewScreen
from memtend.tui.review.screen import ReviewScreen


async def weekly(context: FlowContext) -> None:
    await asyncio.to_thread(context.broker.refresh)
    review = Review(context.broker)
    if await context.app.ask(ReviewScreen(context, "Weekly review", review)):
        await asyncio.to_thread(review.end)
    context.panes.after_review()


async def inbox(context: FlowContext) -> None:
    broker = context.broker
    await asyncio.to_thread(broker.refresh)
    if count_inbox(broker):
        await asyncio.to_thread(broker.prepare_nearness)
        screen = ReviewScreen(context, "Sort the inbox", Review(broker, [INBOX]))
    elif older_notes(broker):
        screen = ReviewScreen(context, "Sort the older notes", Review(broker, [BACKLOG]))
    else:
        context.app.toast("The inbox is clear. Press I to add a note.")
        return
    await context.app.ask(screen)
    context.panes.after_review()


async def ask(context: FlowContext) -> None:
    """Ask about the marked entries; else about the inbox, if that is on show; else what is due."""
    selection = context.selection
    job = Job("truth", tuple(selection.marked_paths))
    if not job.paths and selection.card and selection.card.role == "inbox":
        job = Job("inbox")
    if await ask_agent(context, job):
        await (inbox(context) if job.purpose == "inbox" else proposals(context))


async def proposals(context: FlowContext) -> None:
    await context.app.ask(ReviewScreen(context, "Proposals", Review(context.broker, [PROPOSALS])))
    context.panes.after_review()


async def health(context: FlowContext) -> None:
    await context.app.ask(ReviewScreen(context, "Health check", Review(context.broker, [HEALTH])))


async def deletion(context: FlowContext) -> None:
    await asyncio.to_thread(context.broker.refresh)
    screen = DeletionReviewScreen(
        context, "Deletion review", Review(context.broker, _to_delete(context))
    )
    await context.app.ask(screen)
    context.panes.after_review()
    if plan := screen.applied:
        changed = counted(len(plan.changes), "file")
        context.app.toast(f"{changed} changed. u takes all of it back.")
    for decision in (one for one in screen.basket if one.final):
        choice, answer = decision.choice, decision.answer
        if choice.opens == "purge":
            await purge_named(context, choice.initial, answer.text)
        else:
            await commit(context, choice.plan, ask=True)


def _to_delete(context: FlowContext) -> Sequence[ReviewKind]:
    """What is marked; else what the search has found; else what has ended."""
    selection = context.selection
    if selection.marked_paths:
        return [ReviewKind("Marked", lambda c: entry_findings(c.view, selection.marked_paths))]
    if selection.marked_facts and (doc := selection.doc):
        return [ReviewKind("Marked", lambda c: fact_findings(doc, selection.marked_facts))]
    if selection.results:
        return kinds_for_search(cache(partial(_subject, context)))
    return WHAT_HAS_ENDED


def _subject(context: FlowContext) -> SearchedSubject:
    """The browser lists more hits only as it is scrolled, so the rest are fetched here."""
    view, selection = context.broker.view, context.selection
    lines = dict(selection.results)
    if any(lines.values()):  # Otherwise they are names that hold a letter or two.
        limit = max(len(view.cards), 1)
        for hit in context.broker.search(
            selection.query, limit, refresh=False, typing=True, as_of=selection.as_of
        ):
            lines.setdefault(hit.path, hit.line)
    return SearchedSubject(view, selection.query, lines)
