"""The keys that find words within the entry, and step through the matches."""

import re

from memtend.core.search.query import parse
from memtend.tui.flows.context import FlowContext
from memtend.tui.markdown import word_pattern
from memtend.tui.panes.entry_finder import Finder
from memtend.tui.screens.find_bar import FindBar
from memtend.tui.threads import run_detached


async def find(context: FlowContext) -> None:
    entry, was_in = context.panes.entry, context.panes.pane
    await _prepare(context)
    entry.close_find()
    row = entry.cursor
    stays = await context.app.ask(FindBar(entry))
    if stays and entry.finder and entry.finder.current:
        context.panes.activate(entry)
        return
    entry.close_find()
    entry.changed(row)
    context.panes.activate(was_in)


async def next_match(context: FlowContext) -> None:
    await _step(context, 1)


async def previous_match(context: FlowContext) -> None:
    await _step(context, -1)


async def _step(context: FlowContext, by: int) -> None:
    """Go to the next or previous match of the find, or else of the store search's words."""
    entry = context.panes.entry
    if entry.finder:
        entry.step_find(by)
    elif finder := _finder_of_search(context):
        await _prepare(context)
        entry.find(finder, entry.cursor)
        if by < 0:
            entry.step_find(by)
    else:
        context.app.toast("Nothing is being looked for. Press ctrl+f to find here.", "warning")
        return
    context.app.clear_notifications()  # A toast would cover the count of matches.
    context.panes.activate(entry)


async def close(context: FlowContext) -> None:
    context.panes.entry.close_find()
    context.panes.activate(context.panes.entry)


async def _prepare(context: FlowContext) -> None:
    """Read the entry's words off the UI's thread, since it may be long."""
    entry = context.panes.entry
    context.panes.activate(entry)
    if entry.parts:
        await run_detached(entry.parts.plain_texts)


def _finder_of_search(context: FlowContext) -> Finder | None:
    """Look for the query's words, and for the forms of them that the search found here."""
    query, parts = parse(context.selection.query), context.panes.entry.parts
    if not (parts and query.words):
        return None
    words = {*parts.marks, *(word.text for word in query.words)} - {""}
    longest_first = sorted(words, key=len, reverse=True)
    return Finder(query.text, re.compile("|".join(map(word_pattern, longest_first)), re.IGNORECASE))
