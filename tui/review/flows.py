"""The reviews."""

import asyncio

from memtend.core.review.deletion import candidate_findings, chosen_findings
from memtend.core.review.kinds import HEALTH, INBOX, ReviewKind
from memtend.core.review.session import Review
from memtend.tui.diffs import BLANK, headline
from memtend.tui.flows.common import commit, text_lines
from memtend.tui.flows.purge import purge_named
from memtend.tui.keys import DONE
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.deletion_review import DeletionReviewScreen
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.review import ReviewScreen


async def weekly(browser: Browser) -> None:
    await asyncio.to_thread(browser.broker.refresh)
    review = Review(browser.broker)
    if await browser.shell.ask(ReviewScreen(browser, "Weekly review", review)):
        await asyncio.to_thread(review.end)
    browser.jobs.look_again()


async def inbox(browser: Browser) -> None:
    if browser.places.waiting:
        await browser.shell.ask(
            ReviewScreen(browser, "Sort the inbox", Review(browser.broker, [INBOX]))
        )
    else:
        browser.shell.toast("The inbox is clear. Press I to add a note.")


async def health(browser: Browser) -> None:
    await browser.shell.ask(ReviewScreen(browser, "Health check", Review(browser.broker, [HEALTH])))


async def deletion(browser: Browser) -> None:
    await asyncio.to_thread(browser.broker.refresh)
    screen = DeletionReviewScreen(
        browser, "Deletion review", Review(browser.broker, [_to_delete(browser)])
    )
    await browser.shell.ask(screen)
    if plan := screen.applied:
        lines = [*map(headline, plan.changes), BLANK, *text_lines("u takes all of it back.")]
        await browser.shell.ask(Notice("Done", lines, [DONE]))
    for choice in (decision.choice for decision in screen.basket if decision.final):
        if choice.asks == "subject":
            await purge_named(browser, choice.initial)
        else:
            await commit(browser, choice.plan_without_answer, ask=True)


def _to_delete(browser: Browser) -> ReviewKind:
    places: list[tuple[str, int | None]] = [(path, None) for path in sorted(browser.index.marked)]
    places = places or [(browser.path or "", fact.line) for fact in browser.entry.marked]
    title, why = "Marked", "marked"
    if not places and browser.searching.query:
        hits = [(hit.path, hit.line) for hit in browser.index.hits]
        places = [*hits] or [(card.path, None) for card in browser.index.cards]
        title, why = "Search results", "found by your search"
    if not places:
        return ReviewKind("Candidates", lambda context: candidate_findings(context))
    return ReviewKind(title, lambda context: chosen_findings(context.view, places, why))
