"""The keys that act on facts."""

from collections.abc import Callable, Mapping
from functools import partial

from memtend.core.actions import facts, inbox
from memtend.core.plan import Plan
from memtend.core.review.replacing import fact_picks
from memtend.core.text.excerpts import shortened
from memtend.core.text.facts import SOURCES
from memtend.core.text.names import counted
from memtend.tui.diffs import Line, text_lines
from memtend.tui.drawing import safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.questions import ask_for_pick
from memtend.tui.flows.writing import ask_form, ask_text, commit, on_entry
from memtend.tui.masking import mask_secrets
from memtend.tui.screens.form import Field

_FIELDS = (
    Field("text", "Fact"),
    Field("date", "Date", "Optional, as YYYY-MM-DD"),
    Field("source", "Source", f"Optional: {', '.join(SOURCES)}", choices=SOURCES),
)


async def add(context: FlowContext) -> None:
    path = context.selection.path

    async def attempt(text: str, values: Mapping[str, str]) -> Plan | None:
        plan = await commit(
            context, on_entry(path, facts.add, text=text, **_stamp(context, values))
        )
        return _show_written(context, text, plan)

    fields = _FIELDS if context.broker.layout.facts_of(path).can_date() else ()
    await ask_form(context, f"Add a fact to {path}", attempt, fields)


async def capture(context: FlowContext) -> None:
    await ask_text(
        context,
        "A note for the inbox",
        lambda text: commit(context, lambda view: inbox.capture(view, text)),
    )


async def supersede(context: FlowContext) -> None:
    path, fact = context.selection.path, context.selection.fact
    if len(context.selection.marked_facts) == 2:
        await _supersede_one_by_the_other(context)
        return
    if fact is None:
        return
    ref = context.selection.ref_to(fact)

    async def attempt(text: str, values: Mapping[str, str]) -> Plan | None:
        action = on_entry(path, facts.supersede, fact=ref, text=text, **_stamp(context, values))
        return _show_written(context, text, await commit(context, action, facts=[fact]))

    was = shortened(mask_secrets(fact.text, context.selection.doc), 400)
    about: list[Line] = [(safe_text("Was      ", "muted"), safe_text(was, "muted"))]
    code = fact.block.kind == "code"
    await ask_form(
        context,
        "What is true now?",
        attempt,
        _FIELDS if context.broker.layout.facts_of(path).can_date(fact) else (),
        fact.text,
        about=about,
        multiline=code,
        verb="supersede",
    )


async def _supersede_one_by_the_other(context: FlowContext) -> None:
    selection = context.selection
    assert selection.doc is not None
    pair = sorted(selection.marked_facts, key=lambda fact: (fact.date or "", fact.line))
    picks = fact_picks(selection.doc, pair[::-1])
    about = text_lines("It replaces the other one.")
    answer = await ask_for_pick(context, context.broker.view, "Which is true now?", picks, about)
    if answer:
        (old,) = (pick.answer.refs[0] for pick in picks if pick.answer != answer)
        action = on_entry(selection.path, facts.supersede_by, fact=old, successor=answer.refs[0])
        await commit(context, action, facts=pair)


async def retract(context: FlowContext) -> None:
    await _on_each_fact(context, facts.retract, "Retract")


async def doubt(context: FlowContext) -> None:
    await _on_each_fact(context, facts.doubt, "Doubt")


async def confirm(context: FlowContext) -> None:
    await _on_each_fact(context, facts.confirm, "Confirm")


async def _on_each_fact(context: FlowContext, action: Callable[..., Plan], verb: str) -> None:
    chosen = context.selection.marked_facts or list(filter(None, [context.selection.fact]))
    refs = [context.selection.ref_to(fact) for fact in chosen]
    summary = f"{verb} {counted(len(refs), 'fact')} in {context.selection.path}"
    action = partial(facts.on_each, action=action, refs=refs, summary=summary)
    await commit(context, action, facts=chosen)


def _stamp(context: FlowContext, values: Mapping[str, str]) -> dict[str, str]:
    """The date and source that were given. A source is only ever written after a date."""
    stamp = {name: value.strip() for name, value in values.items() if value.strip()}
    return {"date": str(context.broker.view.today), **stamp} if stamp else {}


def _show_written(context: FlowContext, text: str, plan: Plan | None) -> Plan | None:
    if plan:
        context.panes.show_fact(text)
    return plan
