"""The past, the graph, and teaching an entry the word that missed it."""

import asyncio

from memtend.core.actions.entries import set_fields
from memtend.core.recall import timeline as timeline_events
from memtend.core.recall.link_graph import Edge, walk
from memtend.core.text.frontmatter import as_list
from memtend.core.text.names import folder_of, stem
from memtend.core.view import View
from memtend.tui.drawing import mask_secrets
from memtend.tui.flows.common import ask_text, commit, text_lines
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.lists import Option, Picker


async def as_of(browser: Browser) -> None:
    async def show(text: str) -> bool:
        day = (
            await asyncio.to_thread(timeline_events.as_of, browser.broker, text)
            if text.strip()
            else None
        )
        browser.as_of = day
        browser.reload()
        return True

    about = text_lines("Show what was held true on a day, as YYYY-MM-DD. Leave it empty for today.")
    shown = browser.as_of.day if browser.as_of else ""
    await ask_text(browser, "As of", show, shown, about=about, verb="show")


async def timeline(browser: Browser) -> None:
    """Of the entry, from its pane; else of the whole store."""
    path = browser.path if browser.pane is browser.entry else None
    until = browser.as_of.day if browser.as_of else None
    events = await asyncio.to_thread(
        timeline_events.timeline, browser.broker, 500, path=path, until=until
    )
    options = []
    for event in events:
        date, kind, file, _, text = event
        mark = {"operation": "you: ", "superseded": "superseded: "}.get(kind, "")
        name = folder_of(file or "") if stem(file or "") == date else stem(file or "")
        where = f"{name[:18]:<18}  " if path is None else ""
        options.append(Option(event, f"{date}  {where}{mark}{mask_secrets(text)[:200]}"))
    title = f"Timeline of {path or 'the store'}"
    chosen = await browser.shell.ask(Picker(title, options, large=True))
    if chosen and chosen.path and browser.broker.view.card(chosen.path):
        browser.follow(chosen.path, chosen.line)


async def graph(browser: Browser) -> None:
    """Each step goes to an entry, and shows the links around that one."""
    while path := browser.path:
        view = browser.broker.view
        edges = await asyncio.to_thread(walk, view, [path])
        options = []
        for near in (edge for edge in edges if edge.depth == 1):
            options.append(_option(view, near, ""))
            options += [
                _option(view, e, "    ") for e in edges if e.depth == 2 and e.via == near.far
            ]
        about = text_lines(
            "enter walks on; esc stays here." if options else "Nothing links here, or from here."
        )
        chosen = await browser.shell.ask(Picker(f"Links around {path}", options, about, large=True))
        if chosen is None:
            return
        browser.follow(chosen)


def _option(view: View, edge: Edge, indent: str) -> Option[str]:
    card, arrow = view.card(edge.far), "→" if edge.far == edge.target else "←"
    kind = f" ({edge.type})" if edge.type else ""
    return Option(edge.far, f"{indent}{arrow} {card.title if card else ''}{kind}", edge.far)


async def teach(browser: Browser) -> None:
    path, word = browser.path or "", browser.searching.missed
    doc, field = browser.broker.view.document(path), browser.broker.layout.fields.tags
    field = next((name for name in ("keywords", "tags") if doc.value(name) is not None), field)
    words = ", ".join([*as_list(doc.value(field)), word])
    if await commit(browser, lambda view: set_fields(view, path, {field: words})):
        browser.searching.missed = ""
