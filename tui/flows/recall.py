"""The past, the graph, and teaching an entry the word that missed it."""

import asyncio

from memtend.core.actions.entries import set_fields
from memtend.core.recall import timeline as timeline_events
from memtend.core.recall.link_graph import Edge, walk
from memtend.core.text.frontmatter import as_list
from memtend.core.text.names import folder_of, stem
from memtend.core.view import View
from memtend.tui.diffs import text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import ask_text, commit
from memtend.tui.masking import mask_secrets
from memtend.tui.prose import prose
from memtend.tui.screens.lists import Option, Picker


async def as_of(context: FlowContext) -> None:
    async def show(text: str) -> bool:
        day = (
            await asyncio.to_thread(timeline_events.as_of, context.broker, text)
            if text.strip()
            else None
        )
        context.panes.show_as_of(day)
        return True

    about = text_lines("Show what was held true on a day, as YYYY-MM-DD. Leave it empty for today.")
    shown = context.selection.as_of.day if context.selection.as_of else ""
    await ask_text(context, "As of", show, shown, about=about, verb="show")


async def timeline(context: FlowContext) -> None:
    """Of the entry, from its pane; else of the whole store."""
    path = context.selection.path if context.selection.in_entry_pane else None
    until = context.selection.as_of.day if context.selection.as_of else None
    events = await asyncio.to_thread(
        timeline_events.timeline, context.broker, 500, path=path, until=until
    )
    if not events:
        undated = f"{path or 'This store'} has no dated fact, and nothing in the log"
        context.app.toast(f"{undated}, so there is no timeline. S sorts the list by age.")
        return
    options = []
    for event in events:
        date, kind, file, _, text = event
        mark = {"operation": "you: ", "superseded": "superseded: "}.get(kind, "")
        name = folder_of(file or "") if stem(file or "") == date else stem(file or "")
        where = f"{name[:18]:<18}  " if path is None else ""
        text = mask_secrets(text, context.broker.view.optional_document(file))
        options.append(Option(event, f"{date}  {where}{mark}{prose(text, length=200).plain}"))
    title = f"Timeline of {path or 'the store'}"
    chosen = await context.app.ask(Picker(title, options, large=True))
    if chosen and chosen.path and context.broker.view.card(chosen.path):
        context.panes.follow(chosen.path, chosen.line)


async def graph(context: FlowContext) -> None:
    """Each step goes to an entry, and shows the links around that one."""
    path = context.selection.path
    while True:
        view = context.broker.view
        edges = await asyncio.to_thread(walk, view, [path])
        options = []
        for near in (edge for edge in edges if edge.depth == 1):
            options.append(_option(view, near, ""))
            options += [
                _option(view, e, "    ") for e in edges if e.depth == 2 and e.via == near.far
            ]
        if not options:
            context.app.toast("No other entry links here, and this one links to none.")
            return
        about = text_lines("enter walks on; esc stays here.")
        chosen = await context.app.ask(Picker(f"Links around {path}", options, about, large=True))
        if chosen is None:
            return
        context.panes.follow(chosen)
        path = chosen


def _option(view: View, edge: Edge, indent: str) -> Option[str]:
    card, arrow = view.card(edge.far), "→" if edge.far == edge.target else "←"
    kind = f" ({edge.type})" if edge.type else ""
    return Option(edge.far, f"{indent}{arrow} {card.title if card else ''}{kind}", edge.far)


async def teach(context: FlowContext) -> None:
    path, word = context.selection.path, context.selection.missed_word
    doc, field = context.broker.view.document(path), context.broker.layout.fields.tags
    field = next((name for name in ("keywords", "tags") if doc.value(name) is not None), field)
    words = ", ".join([*as_list(doc.value(field)), word])
    if await commit(context, lambda view: set_fields(view, path, {field: words})):
        context.panes.forget_missed_word()
