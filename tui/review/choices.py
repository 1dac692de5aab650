"""Taking one of a Finding's choices: asking for what it needs, and applying it."""

from collections.abc import Awaitable, Callable

from memtend.core.finding import Answer, Choice, Finding
from memtend.core.plan import Plan
from memtend.tui.diffs import Line
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.distill import from_review
from memtend.tui.flows.editing import edit_here
from memtend.tui.flows.instructions import ask_and_make_rule
from memtend.tui.flows.questions import entry_options, related_entries, with_new_entry
from memtend.tui.flows.room import choose_what_leaves
from memtend.tui.flows.writing import ask_text, commit
from memtend.tui.prose import prose, with_short_paths
from memtend.tui.review.lines_screen import go_line_by_line
from memtend.tui.screens.lists import Picker


async def take(context: FlowContext, finding: Finding, choice: Choice) -> Plan | None:
    if choice.asks == "lines":
        return await go_line_by_line(context, choice)

    async def attempt(answer: Answer) -> Plan | None:
        return await commit(
            context,
            lambda view: choice.act(view, answer),
            ask=choice.asks == "consent",
            quiet=True,
            in_place=not context.broker.layout.facts.agent_knows_history,
        )

    return await ask_and_attempt(context, finding, choice, attempt)


async def ask_and_attempt(
    context: FlowContext,
    finding: Finding,
    choice: Choice,
    attempt: Callable[[Answer], Awaitable[Plan | None]],
) -> Plan | None:
    """Ask for what the choice needs, and attempt it with the answer."""
    title, about = choice.label.capitalize(), [_said(context, finding.message, "")]
    if choice.asks == "file":
        return await edit_here(context, finding.path, finding.line)
    if choice.asks == "scope":
        return await ask_and_make_rule(context, finding.path, None)
    if choice.asks == "rule":
        return await from_review(context, finding, choice.initial)
    if choice.asks == "room":
        return await choose_what_leaves(context, finding.path, quiet=True)
    if choice.asks == "text":
        reasons = [_said(context, reason, "muted") for reason in finding.reasons[:2]]
        return await ask_text(
            context, title, lambda text: attempt(Answer(text)), choice.initial, about=reasons
        )
    if choice.asks == "new entry":
        return await with_new_entry(context, attempt, about, choice.initial)
    if choice.asks == "entry":
        options = entry_options(
            context.broker.view, await related_entries(context, choice.initial), finding.path
        )
        path = await context.app.ask(Picker(title, options, about))
        return await attempt(Answer(path)) if path else None
    return await attempt(Answer())


def _said(context: FlowContext, sentence: str, style: str) -> Line:
    return "", prose(with_short_paths(context.broker.view, sentence), style)
