"""The keys of the actions that only some layouts have."""

from functools import partial

from memtend.core.actions.layout_actions import run_on_entry, run_on_term
from memtend.core.draft import combine
from memtend.core.errors import MemtendError
from memtend.core.layouts.action_table import LAYOUT_ACTIONS, LayoutAction
from memtend.core.plan import Plan
from memtend.core.text.names import counted
from memtend.tui.diffs import text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import ask_text, commit, on_entry


async def run(context: FlowContext, name: str) -> None:
    """In the entry pane it acts on the fact; elsewhere, on the marked or shown entries."""
    action = next(action for action in LAYOUT_ACTIONS if action.name == name)
    selection = context.selection
    if action.takes == "term":
        await _ask_for_term(context, action)
        return
    if action.takes == "fact" or selection.in_entry_pane:
        fact, paths = selection.fact, [selection.path]
    else:
        fact, paths = None, selection.paths
    ref = selection.ref_to(fact) if fact else None
    steps = [on_entry(path, run_on_entry, name=name, fact=ref) for path in paths]
    summary = f"{name.capitalize()} {counted(len(paths), 'entry', 'entries')}"
    quoted = [fact] if fact and action.takes != "entry" else []
    await commit(
        context, partial(combine, summary=summary, actions=steps), sweep=True, facts=quoted
    )


async def _ask_for_term(context: FlowContext, action: LayoutAction) -> None:
    async def attempt(text: str) -> Plan | None:
        term, colon, meaning = text.partition(":")
        if not colon:
            raise MemtendError("Put a colon between the term and its meaning.")
        return await commit(
            context, lambda view: run_on_term(view, action.name, term.strip(), meaning.strip())
        )

    await ask_text(context, action.key_help, attempt, about=text_lines("TERM: what it means"))
