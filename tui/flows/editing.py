"""Editing a whole entry, here or in the user's editor."""

from functools import partial

from textual.app import SuspendNotSupported

from memtend.core.actions.entries import EditClash, edit
from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.tui.external_editor import edit_externally
from memtend.tui.flows.common import after_refusal, commit
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.prompt import Prompt

_MOST_CHARACTERS = 300_000  # Beyond this, the built-in editor would crawl.


async def here(browser: Browser) -> None:
    await edit_here(browser, browser.path or "", browser.entry.line)


async def edit_here(browser: Browser, path: str, line: int | None) -> Plan | None:
    doc = browser.broker.view.document(path)
    if len(doc.text) > _MOST_CHARACTERS:
        raise MemtendError(f"{doc.path} is too long to edit here.", "Press E for your own editor.")
    return await _until_saved(browser, doc.path, doc.text, None, line)


async def outside(browser: Browser) -> None:
    broker = browser.broker
    doc, failure = broker.view.document(browser.path or ""), None
    try:
        with browser.app.suspend():
            try:
                text = edit_externally(
                    doc.text, doc.path, broker.dirs.cache_of(broker.root) / "drafts"
                )
            except MemtendError as error:
                failure = error  # Raised in here, it would leave the terminal suspended.
    except SuspendNotSupported:
        raise MemtendError(
            "This terminal cannot be lent to an editor.", "Press e instead."
        ) from None
    if failure:
        raise failure
    await _until_saved(browser, doc.path, doc.text, text, browser.entry.line)


async def _until_saved(
    browser: Browser, path: str, base: str, draft: str | None, line: int | None
) -> Plan | None:
    """Save the draft, or get one. Whatever stands in the way, it comes back in the editor."""
    text, error = base, ""
    while True:
        if draft is not None:
            text, error = draft, ""
            try:
                if plan := await commit(browser, partial(edit, entry=path, text=text, base=base)):
                    return plan
            except EditClash as clash:
                text, base = clash.text, clash.base
                error = f"{clash.message} Both versions are between <<<<<<< and >>>>>>>."
            except MemtendError as refusal:
                text, error = after_refusal(text, refusal)
        editor = Prompt(
            path, text, error=error, original=base, multiline=True, line=line or 1, classes="-large"
        )
        if (draft := await browser.shell.ask(editor)) is None:
            return None
