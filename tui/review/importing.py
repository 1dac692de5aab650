"""Importing a store, a category at a time, with a review of its duplicates."""

import asyncio
from collections import Counter
from functools import partial

from memtend.core.errors import MemtendError
from memtend.core.review.kinds import ReviewKind
from memtend.core.review.session import Review
from memtend.core.text.names import counted
from memtend.core.transfer.importing import Import, ImportPreview
from memtend.core.transfer.source import TOP, Source, read_source
from memtend.tui.diffs import text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import ask_text, commit
from memtend.tui.review.screen import ReviewScreen
from memtend.tui.screens.lists import Option, Picker


async def import_store(context: FlowContext) -> None:
    async def go_through(path: str) -> bool:
        if not path.strip():
            raise MemtendError("Give a folder.")
        source = await asyncio.to_thread(read_source, path.strip(), context.broker.view)
        if not source.notes:
            raise MemtendError(f"{source.root} has no entries.")
        while category := await _category(context, source):
            await _import(context, Import(source, category))
        return True

    await asyncio.to_thread(context.broker.refresh)
    about = text_lines("The folder of a store or a vault. It is only read.")
    await ask_text(context, "Import from", go_through, about=about, verb="open")


async def _category(context: FlowContext, source: Source) -> str | None:
    found = await asyncio.to_thread(Import(source).sort, context.broker.view)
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
    return await context.app.ask(Picker(title, [*map(option, names)], about))


async def _import(context: FlowContext, job: Import) -> None:
    """Duplicates come first, so that the links of the rest lead to what became of them."""

    async def sort() -> ImportPreview:
        return await asyncio.to_thread(job.sort, context.broker.view)

    found = await sort()
    if twins := found.duplicates:
        kind = ReviewKind("Duplicates", lambda checking: job.findings(checking.view, twins))
        title = f"Import: {counted(len(twins), 'duplicate')}"
        screen = ReviewScreen(context, title, Review(context.broker, [kind]))
        if not await context.app.ask(screen):
            return
        found = await sort()
    await commit(context, partial(job.plan, found=found), ask=bool(found.new))
