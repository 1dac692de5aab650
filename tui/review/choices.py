"""Taking one of a Finding's choices: asking for what it needs, and applying it."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from memtend.core.finding import Answer, Choice, Finding
from memtend.core.plan import Plan
from memtend.core.review.inbox_targets import can_take_facts
from memtend.core.sheet import Decisions, Sheet
from memtend.core.text.ref import ref_to
from memtend.core.view import View
from memtend.tui.diffs import Line, text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.distill import from_review
from memtend.tui.flows.editing import edit_here
from memtend.tui.flows.instructions import ask_and_make_rule
from memtend.tui.flows.questions import ask_for_pick, entry_options, related_entries, with_new_entry
from memtend.tui.flows.room import choose_what_leaves
from memtend.tui.flows.writing import Action, ask_text, commit
from memtend.tui.prose import prose, with_short_paths
from memtend.tui.screens.lists import Option, Picker
from memtend.tui.screens.sheet import SheetScreen


async def take(context: FlowContext, finding: Finding, choice: Choice) -> Plan | None:
    """Return the Plan that was applied, or None if the person went back."""
    if choice.opens and not choice.act:
        return await _open(context, finding, choice)

    async def attempt(answer: Answer) -> Plan | None:
        action = partial(choice.plan, answer=answer)
        return await commit(context, action, ask=choice.asks == "consent", quiet=True)

    return await ask_and_attempt(context, context.broker.view, finding, choice, attempt)


async def ask_for_entry(context: FlowContext, finding: Finding, choice: Choice) -> str | None:
    likeliest = await related_entries(context, choice.initial)
    options = entry_options(context.broker.view, likeliest, finding.path)
    about = [_said(context, finding.message, "")]
    return await context.app.ask(Picker(choice.label.capitalize(), options, about))


async def _open(context: FlowContext, finding: Finding, choice: Choice) -> Plan | None:
    if callable(choice.opens):
        return await _go_through(
            context, await asyncio.to_thread(choice.opens, context.broker.view)
        )
    if choice.opens == "make a rule":
        return await ask_and_make_rule(context, finding.path, None)
    if choice.opens == "distil":
        return await from_review(context, finding, choice.initial)
    if choice.opens == "make room":
        return await choose_what_leaves(context, finding.path, quiet=True)
    return await edit_here(context, finding.path, finding.line)


async def _go_through(context: FlowContext, sheet: Sheet) -> Plan | None:
    async def finish(decisions: Decisions) -> Plan | None:
        plan = sheet.plan
        assert plan is not None
        return await commit(context, lambda view: plan(view, decisions), quiet=True)

    return await context.app.ask(SheetScreen(context.broker.view, sheet, finish))


async def plan_of_sheet(context: FlowContext, view: View, sheet: Sheet) -> Action | None:
    """Have a sheet decided, and return its action without applying it."""

    async def finish(decisions: Decisions) -> Action:
        plan = sheet.plan
        assert plan is not None
        return lambda now: plan(now, decisions)

    return await context.app.ask(SheetScreen(view, sheet, finish, verb="go on"))


async def ask_and_attempt(
    context: FlowContext,
    view: View,
    finding: Finding,
    choice: Choice,
    attempt: Callable[[Answer], Awaitable[Plan | None]],
) -> Plan | None:
    """Ask for what the choice needs, and attempt it with the answer."""
    title, about = choice.label.capitalize(), [_said(context, finding.message, "")]
    if choice.asks == "text":
        reasons = [_said(context, reason.sentence, "muted") for reason in finding.reasons[:2]]
        reasons = text_lines(choice.hint) if choice.hint else reasons
        return await ask_text(
            context, title, lambda text: attempt(Answer(text)), choice.initial, about=reasons
        )
    if choice.asks == "new entry":
        return await with_new_entry(context, attempt, about, choice.initial, choice.folder)
    if choice.asks == "entry":
        path = await ask_for_entry(context, finding, choice)
        return await attempt(Answer(path)) if path else None
    if choice.picks:
        answer = await ask_for_pick(context, view, title, choice.picks(view), about)
        return await attempt(answer) if answer else None
    if choice.asks == "lines" and callable(choice.opens):
        return await _ask_for_lines(context, view, finding.path, choice.opens(view), attempt)
    return await attempt(Answer())


async def _ask_for_lines(
    context: FlowContext,
    view: View,
    path: str,
    sheet: Sheet,
    attempt: Callable[[Answer], Awaitable[Plan | None]],
) -> Plan | None:
    """Have some facts of an entry ticked, and ask which entry takes them."""
    doc = view.document(path)

    async def finish(decisions: Decisions) -> Plan | None:
        facts = [fact for at in sorted(decisions) if (fact := sheet.rows[at].fact)]
        if not facts:
            return await attempt(Answer())
        likeliest = await related_entries(context, " ".join(fact.text for fact in facts))
        options = [
            one for one in entry_options(view, likeliest, path) if can_take_facts(view, one.value)
        ]
        about = text_lines("Choose an entry, or type the title of a new one.")
        picker = Picker(
            "Keep them in", options, about, lambda text: Option(text, text, "a new entry")
        )
        home = await context.app.ask(picker)
        refs = tuple(ref_to(doc, fact) for fact in facts)
        return await attempt(Answer(home, refs=refs)) if home else None

    return await context.app.ask(SheetScreen(view, sheet, finish, verb="go on"))


def _said(context: FlowContext, sentence: str, style: str) -> Line:
    return "", prose(with_short_paths(context.broker.view, sentence), style)
