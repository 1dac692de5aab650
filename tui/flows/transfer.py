"""In and out: import a category at a time, sync built-in memory, and export."""

import asyncio
from collections import Counter
from functools import partial

from memtend.core.errors import MemtendError
from memtend.core.review.kinds import ReviewKind
from memtend.core.review.session import Review
from memtend.core.text.names import counted
from memtend.core.transfer import exporting
from memtend.core.transfer import sync as builtin_sync
from memtend.core.transfer.importing import Import, ImportPreview
from memtend.core.transfer.source import TOP, Source, read_source
from memtend.tui.flows.common import ask_text, commit, text_lines
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.lists import Option, Picker
from memtend.tui.screens.prompt import Prompt
from memtend.tui.screens.review import ReviewScreen


async def bring_in(browser: Browser) -> None:
    async def go_through(path: str) -> bool:
        if not path.strip():
            raise MemtendError("Give a folder.")
        source = await asyncio.to_thread(read_source, path.strip(), browser.broker.view)
        if not source.notes:
            raise MemtendError(f"{source.root} has no entries.")
        while category := await _category(browser, source):
            await _import(browser, Import(source, category))
        return True

    await asyncio.to_thread(browser.broker.refresh)
    about = text_lines("The folder of a store or a vault. It is only read.")
    await ask_text(browser, "Import from", go_through, about=about, verb="open")


async def _category(browser: Browser, source: Source) -> str | None:
    found = await asyncio.to_thread(Import(source).sort, browser.broker.view)
    notes = {
        "new": found.new,
        "duplicate": [source.notes[path] for path in found.duplicates],
        "imported": found.present,
    }
    counts = {word: Counter(note.category for note in some) for word, some in notes.items()}

    def option(name: str) -> Option[str]:
        tally = {word: count[name] for word, count in counts.items()}
        tally["refused"] = len(source.within(name)) - sum(tally.values())
        detail = " · ".join(f"{count} {word}" for word, count in tally.items() if count)
        return Option(name, "(the top folder)" if name == TOP else name, detail)

    names = sorted(source.categories, key=lambda c: not counts["new"][c] + counts["duplicate"][c])
    about = text_lines("enter shows what a category would bring; esc ends the import.")
    title = f"Import from {source.root.name}"
    return await browser.shell.ask(Picker(title, [*map(option, names)], about))


async def _import(browser: Browser, job: Import) -> None:
    """Duplicates come first, so that the links of the rest lead to what became of them."""

    async def sort() -> ImportPreview:
        return await asyncio.to_thread(job.sort, browser.broker.view)

    found = await sort()
    if twins := found.duplicates:
        kind = ReviewKind("Duplicates", lambda context: job.findings(context.view, twins))
        title = f"Import: {counted(len(twins), 'duplicate')}"
        screen = ReviewScreen(browser, title, Review(browser.broker, [kind]))
        if not await browser.shell.ask(screen):
            return
        found = await sort()
    await commit(browser, partial(job.plan, found=found), ask=bool(found.new))


async def sync(browser: Browser) -> None:
    broker, dirs = browser.broker, browser.broker.dirs
    roots = await asyncio.to_thread(builtin_sync.known, broker.view, dirs)
    picker = Picker(
        "Sync built-in memory",
        [Option(str(root), dirs.abbreviate(root)) for root in roots],
        text_lines("It is copied into sync/, and never written. Choose one, or type a folder."),
        other=lambda path: Option(path, path, "another folder"),
    )
    if root := await browser.shell.ask(picker):
        await commit(browser, partial(builtin_sync.sync, roots=[root], dirs=dirs), sweep=True)


async def export(browser: Browser) -> None:
    options = [Option("store", "The whole store"), Option("subject", "All about a subject")]
    options += [Option(f"{name}/", f"{name}/", "a folder") for name in browser.places.folders]
    if not (what := await browser.shell.ask(Picker("Export", options))):
        return
    card = browser.broker.view.card(browser.path or "")
    subject: str | None = ""
    if what == "subject":
        subject = await browser.shell.ask(
            Prompt("Subject", card.title if card else "", verb="go on")
        )
        if not subject:
            return
    action = partial(
        exporting.export, folder=what if what.endswith("/") else "", subject=subject or ""
    )
    await ask_text(
        browser,
        "Export to",
        lambda to: commit(browser, partial(action, to=to), sweep=True),
        about=text_lines("A new folder outside the store, or a file that ends in .json."),
        verb="preview",
    )
