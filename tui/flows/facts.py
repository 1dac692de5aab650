"""The keys that act on facts."""

import asyncio
from collections.abc import Callable

from memtend.core.actions import facts, inbox
from memtend.core.actions.echoes import Echo, find_echoes, with_echoes
from memtend.core.draft import combine
from memtend.core.plan import Plan
from memtend.core.text.facts import Fact
from memtend.core.text.names import counted, one_line
from memtend.tui.diffs import Line, text_lines
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.questions import related_entries
from memtend.tui.flows.writing import Action, ask_text, commit, on_entry
from memtend.tui.screens.lists import Checklist
from memtend.tui.screens.prompt import Prompt

Ticked = tuple[Echo, bool]


async def add(context: FlowContext) -> None:
    path = context.selection.path

    async def attempt(text: str) -> Plan | None:
        plan = await commit(context, on_entry(path, facts.add, text=text))
        return _show_written(context, text, plan)

    await ask_text(context, f"Add a fact to {path}", attempt)


async def capture(context: FlowContext) -> None:
    await ask_text(
        context,
        "A note for the inbox",
        lambda text: commit(context, lambda view: inbox.capture(view, text)),
    )


async def supersede(context: FlowContext) -> None:
    path, fact = context.selection.path, context.selection.fact
    if fact is None:
        return

    async def attempt(text: str) -> Plan | None:
        action = on_entry(path, facts.supersede, fact=fact, text=text)
        return _show_written(context, text, await _with_echoes(context, action, path, fact, text))

    about: list[Line] = [
        (safe_text("Was  ", "muted"), safe_text(one_line(fact.text)[:400], "muted"))
    ]
    code = fact.block.kind == "code"
    await ask_text(
        context,
        "What is true now?",
        attempt,
        fact.text,
        about=about,
        multiline=code,
        verb="supersede",
    )


async def retract(context: FlowContext) -> None:
    path, fact = context.selection.path, context.selection.fact
    if fact is None:
        return
    if context.selection.marked_facts:
        await _on_each_fact(context, facts.retract, "Retract")
    else:
        await _with_echoes(context, on_entry(path, facts.retract, fact=fact), path, fact, "")


async def doubt(context: FlowContext) -> None:
    await _on_each_fact(context, facts.doubt, "Doubt")


async def confirm(context: FlowContext) -> None:
    await _on_each_fact(context, facts.confirm, "Confirm")


async def _on_each_fact(context: FlowContext, action: Callable[..., Plan], verb: str) -> None:
    chosen = context.selection.marked_facts or list(filter(None, [context.selection.fact]))
    steps = [on_entry(context.selection.path, action, fact=fact) for fact in chosen]
    summary = f"{verb} {counted(len(steps), 'fact')} in {context.selection.path}"
    await commit(context, lambda view: combine(view, summary, steps), facts=chosen)


async def _with_echoes(
    context: FlowContext, action: Action, path: str, fact: Fact, new: str
) -> Plan | None:
    """Commit a supersede or retract, offering to mend the other places that say the same."""
    await asyncio.to_thread(action, context.broker.view)  # Refuse before asking anything more.
    others = await related_entries(context, fact.text)
    echoes = await asyncio.to_thread(find_echoes, context.broker.view, path, fact, new, others)

    async def edit(item: Ticked) -> Ticked:
        text = await context.app.ask(Prompt("Change it to", item[0].mended or item[0].text))
        return item if text is None else (item[0]._replace(mended=text), True)

    ticked: list[Ticked] | None = [
        (echo, echo.place in ("description", "index")) for echo in echoes
    ]
    if ticked:
        about = text_lines(
            "The old statement seems to stand here too. The ticked ones change with it."
        )
        ticked = await context.app.ask(
            Checklist(
                "Said elsewhere",
                about,
                ticked,
                _echo_lines,
                lambda item: (item[0], not item[1]),
                edit,
            )
        )
    if ticked is None:
        return None
    mends = [echo for echo, tick in ticked if tick]
    return await commit(context, lambda view: with_echoes(view, action(view), mends), facts=[fact])


def _echo_lines(item: Ticked, width: int) -> list[Line]:
    echo, tick = item
    where = join_text(
        safe_text(f"{echo.path}:{echo.line}", "heading"), safe_text(f"  {echo.place}", "muted")
    )
    old = one_line(echo.text)[:400]
    if not tick:
        return [(safe_text("[ ] ", "key"), where), ("    ", safe_text(old))]
    new = safe_text(echo.mended, "success") if echo.mended else safe_text("(taken out)", "muted")
    return [
        (safe_text("[x] ", "key"), where),
        (safe_text("  - ", "error"), safe_text(old, "error")),
        (safe_text("  + ", "success"), new),
    ]


def _show_written(context: FlowContext, text: str, plan: Plan | None) -> Plan | None:
    if plan:
        context.panes.show_fact(text)
    return plan
