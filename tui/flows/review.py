"""The reviews."""

import asyncio

from memtend.core.review import HEALTH, INBOX, Review
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.review import ReviewScreen


async def weekly(browser: Browser) -> None:
    await asyncio.to_thread(browser.broker.refresh)
    review = Review(browser.broker)
    if await browser.shell.ask(ReviewScreen(browser, "Weekly review", review)):
        await asyncio.to_thread(review.end)
    browser.upkeep.look_again()


async def inbox(browser: Browser) -> None:
    if browser.places.waiting:
        await browser.shell.ask(
            ReviewScreen(browser, "Sort the inbox", Review(browser.broker, [INBOX]))
        )
    else:
        browser.shell.toast("The inbox is clear. Press I to add a note.")


async def health(browser: Browser) -> None:
    await browser.shell.ask(ReviewScreen(browser, "Health check", Review(browser.broker, [HEALTH])))
