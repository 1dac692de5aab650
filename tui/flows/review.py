"""The reviews."""

from memtend.core.checks.health import health_findings
from memtend.core.checks.inbox import inbox_findings
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.review import Review


async def inbox(browser: Browser) -> None:
    review = Review(browser, "Sort the inbox", inbox_findings)
    await review.load()
    if review.finding:
        await browser.shell.ask(review)
    else:
        browser.shell.toast("The inbox is clear. Press I to add a note.")


async def health(browser: Browser) -> None:
    review = Review(browser, "Health check", health_findings)
    await review.load()
    if review.finding:
        await browser.shell.ask(review)
    else:
        browser.shell.toast("No problems found.")
