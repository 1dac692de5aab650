"""The keys that start a review: weekly, inbox, health and deletion."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial

from memtend.core.check import CheckContext
from memtend.core.finding import Finding
from memtend.core.review.deletion import candidate_findings, chosen_findings, matching_places
from memtend.core.review.diary_notes import count_inbox, older_notes
from memtend.core.review.kinds import BACKLOG, HEALTH, INBOX, ReviewKind
from memtend.core.review.session import Review
from memtend.tui.diffs import BLANK, headline, text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.purge import purge_named
from memtend.tui.flows.writing import commit
from memtend.tui.keys import DONE
from memtend.tui.review.deletion_screen import DeletionReviewScreen
from memtend.tui.review.screen import ReviewScreen
from memtend.tui.screens.dialog import Notice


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
        screen = ReviewScreen(context, "Sort the inbox", Review(broker, [INBOX]))
    elif older_notes(broker):
        screen = ReviewScreen(context, "Sort the older notes", Review(broker, [BACKLOG]))
    else:
        context.app.toast("The inbox is clear. Press I to add a note.")
        return
    await context.app.ask(screen)
    context.panes.after_review()


async def health(context: FlowContext) -> None:
    await context.app.ask(ReviewScreen(context, "Health check", Review(context.broker, [HEALTH])))


async def deletion(context: FlowContext) -> None:
    await asyncio.to_thread(context.broker.refresh)
    screen = DeletionReviewScreen(
        context, "Deletion review", Review(context.broker, [_to_delete(context)])
    )
    await context.app.ask(screen)
    if plan := screen.applied:
        back = "u takes all of it back."
        if any(decision.final for decision in screen.basket):
            back = "Next comes what cannot be undone."
        lines = [*map(headline, plan.changes), BLANK, *text_lines(back)]
        await context.app.ask(Notice("Done", lines, [DONE]))
    for decision in (one for one in screen.basket if one.final):
        choice, answer = decision.choice, decision.answer
        if choice.opens == "purge":
            await purge_named(context, choice.initial, answer.text)
        else:
            await commit(context, choice.plan, ask=True)


def _to_delete(context: FlowContext) -> ReviewKind:
    """What is marked; else the search's results; else the candidates that we can find."""
    selection = context.selection
    places: Sequence[tuple[str, int | None]]
    if selection.marked_paths:
        places = [(path, None) for path in selection.marked_paths]
    elif selection.marked_facts:
        places = [(selection.path, fact.line) for fact in selection.marked_facts]
    elif selection.results:
        return ReviewKind("Search results", partial(_search_findings, context))
    else:
        return ReviewKind("Candidates", candidate_findings)
    return ReviewKind("Marked", lambda checking: chosen_findings(checking.view, places, "marked"))


def _search_findings(context: FlowContext, checking: CheckContext) -> Iterator[Finding]:
    """The browser lists more hits only as it is scrolled, so the rest are fetched here."""
    view, selection = checking.view, context.selection
    lines = dict(selection.results)
    if any(lines.values()):  # Otherwise they are names that hold a letter or two.
        limit = max(len(view.cards), 1)
        for hit in context.broker.search(
            selection.query, limit, refresh=False, typing=True, as_of=selection.as_of
        ):
            lines.setdefault(hit.path, hit.line)
    places = matching_places(view, lines.items(), selection.query)
    return chosen_findings(view, places, "found by your search")
