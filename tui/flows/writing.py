"""The one path by which the browser writes: plan, pass the guard, preview, apply."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from memtend.core.actions.echoes import with_echoes
from memtend.core.errors import MemtendError, NotFound
from memtend.core.guard import GuardRefusal, removed_secrets
from memtend.core.plan import Plan
from memtend.core.purge.audit_log import lift
from memtend.core.text.excerpts import shortened
from memtend.core.text.facts import Fact
from memtend.core.view import View
from memtend.tui.diffs import BLANK, diff_lines, text_lines, warning_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.echoes import ask_about_echoes
from memtend.tui.keys import CANCEL, Key
from memtend.tui.masking import mask_secrets
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.form import Field, Form
from memtend.tui.screens.prompt import Prompt

T = TypeVar("T")
Action = Callable[[View], Plan]
APPLY = Key("apply", "enter y", "apply")
_MOST_QUOTED, _LONGEST_QUOTE = 3, 100


def on_entry(path: str, action: Callable[..., Plan], **options: object) -> Action:
    """An action on this very file. If it has gone, an entry of the same name must not stand in."""

    def act(view: View) -> Plan:
        if not view.exists(path):
            raise NotFound(f"{path} is gone.", "Nothing was changed.")
        return action(view, entry=path, **options)

    return act


async def make_plan(context: FlowContext, action: Action, *, sweep: bool = False) -> Plan:
    """`sweep` first for an action that must know of every link."""

    def plan() -> Plan:
        if sweep:
            context.broker.refresh()
        return action(context.broker.view)

    return await asyncio.to_thread(plan)


async def preview(
    context: FlowContext, plan: Plan, keys: Sequence[Key] = (APPLY,), classes: str = ""
) -> str | None:
    return await context.app.ask(
        await preview_notice(plan, keys, classes, context.broker.view.name_of)
    )


async def preview_notice(
    plan: Plan, keys: Sequence[Key], classes: str = "", name_of: Callable[[str], str] = str
) -> Notice:
    # A purge cannot be undone, so all of it is shown.
    lines = await asyncio.to_thread(diff_lines, plan.changes, name_of, fold=plan.kind != "purge")
    if plan.warnings:
        lines = [*warning_lines(plan.warnings), BLANK, *lines]
    return Notice(plan.summary, lines, (*keys, CANCEL), classes)


async def apply(
    context: FlowContext, plan: Plan, *, quiet: bool = False, facts: Sequence[Fact] = ()
) -> Plan:
    """Apply a Plan, show the result, and unless `quiet` say what was done, and to which facts."""
    quotes = _quotes(context, facts)
    try:
        applied = await asyncio.to_thread(context.broker.apply, plan)
    except MemtendError:
        context.panes.after_write(None)
        raise
    context.panes.after_write(applied)
    if applied.warnings or not quiet:
        back = {"undo": "ctrl+r redoes", "purge": "for good"}.get(plan.kind, "u undoes")
        message = f"{applied.summary} · {back}" if applied.changes else "Nothing changed."
        context.app.toast(
            "\n".join([message, *quotes, *applied.warnings]),
            "warning" if applied.warnings else "information",
        )
    if plan.kind != "purge" and (secrets := removed_secrets(applied.changes)):
        await _offer_to_erase(context, secrets)
    return applied


async def _offer_to_erase(context: FlowContext, secrets: Sequence[str]) -> None:
    from memtend.core.purge.findings import erase_secret

    about = text_lines("memtend's history still holds it, so that u can bring it back.", "")
    keys = Key("erase", "p", "erase it for good"), Key("cancel", "enter escape", "leave it")
    if await context.app.ask(Notice("A secret was removed", about, keys)):
        plan = await make_plan(context, lambda view: erase_secret(view, *secrets))
        await confirm_and_purge(context, plan)


def _quotes(context: FlowContext, facts: Sequence[Fact]) -> list[str]:
    """Quote facts of the selected entry. It is for the toast alone: the journal quotes nothing."""
    if not facts:
        return []
    doc = context.broker.view.optional_document(context.selection.path)
    quotes = []
    for fact in facts[:_MOST_QUOTED]:
        quotes.append(f"“{shortened(mask_secrets(fact.text, doc), _LONGEST_QUOTE)}”")
    if len(facts) > _MOST_QUOTED:
        quotes.append(f"and {len(facts) - _MOST_QUOTED} more")
    return quotes


async def commit(
    context: FlowContext,
    action: Action,
    *,
    ask: bool | None = None,
    sweep: bool = False,
    quiet: bool = False,
    facts: Sequence[Fact] = (),
) -> Plan | None:
    """Plan and apply. Unless `ask` says otherwise, a plan that reaches far is shown first.

    If it ends a belief, its echoes are offered for mending.
    """
    plan = await make_plan(context, action, sweep=sweep)
    if plan.endings:
        mends = await ask_about_echoes(context, context.broker.view, plan)
        if mends is None:
            return None
        mended = await make_plan(context, lambda v: with_echoes(v, action(v), mends))
        plan = mended._replace(preview=plan.preview)  # The person has seen each mend.
    plan = await pass_guard(context, plan)
    if plan.kind == "purge":
        return await confirm_and_purge(context, plan)
    asks = plan.needs_consent or (plan.preview if ask is None else ask)
    if asks and not await preview(context, plan):
        return None
    return await apply(context, plan, quiet=quiet, facts=facts)


async def pass_guard(context: FlowContext, plan: Plan) -> Plan:
    """The Plan, once the guard lets it pass."""
    while True:
        try:
            await asyncio.to_thread(context.broker.check_guard, plan)
        except GuardRefusal as refusal:
            plan = await _past_the_guard(context, plan, refusal)
        else:
            return plan


async def confirm_and_purge(context: FlowContext, plan: Plan) -> Plan | None:
    """Show a purge, and apply it once the word for it has been typed."""
    if not await preview(context, plan, [Key("go", "enter", "go on")], "-danger"):
        return None

    async def confirmed(word: str) -> Plan:
        if word.strip().lower() != "purge":
            raise MemtendError("Type the word purge, or press esc.")
        context.panes.close_search()
        return await apply(context, plan, quiet=True)

    final = "This cannot be undone. Nor can earlier steps that moved or changed this text."
    about = [*text_lines(plan.loss, "title"), *text_lines(final, "error")]
    title = "Type “purge” to confirm"
    return await ask_text(context, title, confirmed, about=about, verb="purge", classes="-danger")


async def _past_the_guard(context: FlowContext, plan: Plan, refusal: GuardRefusal) -> Plan:
    """The Plan to try again with, if a person overrides or lifts what stood in its way."""
    rule, what, _ = refusal.violation
    keys = {
        "secret": [
            Key("point", "enter p", "put a pointer in its place"),
            Key("override", "o", "it is no secret"),
        ],
        "purged-subject": [Key("lift", "l", "lift the tombstone")],
    }.get(rule)
    back = Key("cancel", "escape", "back")
    notice = keys and Notice("Not saved", text_lines(refusal.message, ""), [*keys, back], "-danger")
    answer = await context.app.ask(notice) if notice else None
    if answer == "override":
        return plan._replace(overrides=True)
    if answer == "lift":
        await commit(context, partial(lift, name=what), ask=False, quiet=True)
        return plan
    refusal.use_pointer = answer == "point"
    if refusal.use_pointer:
        refusal.hint = "Say where it is kept."
    elif keys:
        refusal.hint = ""  # The notice has offered what the hint would say.
    raise refusal


def after_refusal(text: str, refusal: MemtendError) -> tuple[str, str]:
    """The draft to show again, and the message to show with it."""
    pointed = (
        isinstance(refusal, GuardRefusal) and refusal.use_pointer and refusal.with_pointer(text)
    )
    return pointed or text, str(refusal)


async def ask_text(
    context: FlowContext,
    title: str,
    attempt: Callable[[str], Awaitable[T | None]],
    text: str = "",
    **options: Any,
) -> T | None:
    """Ask for text and use it. After a refusal or a step back, the text is there again."""
    return await ask_form(context, title, lambda text, _: attempt(text), (), text, **options)


async def ask_form(
    context: FlowContext,
    title: str,
    attempt: Callable[[str, Mapping[str, str]], Awaitable[T | None]],
    fields: Sequence[Field],
    text: str = "",
    **options: Any,
) -> T | None:
    """Like `ask_text`. The text is the first of `fields`, and `attempt` gets the others too."""
    error, options = "", {"original": text, **options}
    values: dict[str, str] = {}
    while True:
        if fields:
            prompt: Prompt = Form(title, text, fields, error=error, **options)
        else:
            prompt = Prompt(title, text, error=error, **options)
        prompt.fill(values)
        answer = await context.app.ask(prompt)
        if answer is None:
            return None
        text, values, error = answer, prompt.values, ""
        try:
            if result := await attempt(text, values):
                return result
        except MemtendError as refusal:
            text, error = after_refusal(text, refusal)
            values = {name: after_refusal(value, refusal)[0] for name, value in values.items()}
