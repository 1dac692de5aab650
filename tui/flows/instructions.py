"""The keys about what the agent loads: the joined text, and making a rule of a memory."""

import asyncio
from pathlib import Path
from typing import get_args

from memtend.core.actions.make_rule import (
    entry_as_rule,
    file_for_rules,
    left_out,
    make_rule,
    require_whole_entry,
)
from memtend.core.agents.instructions import with_own_memory
from memtend.core.agents.starts import joined_text
from memtend.core.errors import MemtendError
from memtend.core.loading.loaded import RuleScope
from memtend.core.plan import Plan
from memtend.core.text.document import Document
from memtend.core.text.ref import Ref
from memtend.tui.diffs import Line, warning_lines
from memtend.tui.drawing import safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import ask_text, commit, on_entry
from memtend.tui.masking import mask_secrets
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.lists import Option, Picker

_FOR_WHOM = {"project": "For this project and its team", "user": "For you, in every project"}


async def show_joined(context: FlowContext) -> None:
    broker = context.broker
    await asyncio.to_thread(broker.include_instructions)
    files = with_own_memory(broker.view, broker.loaded or [])
    text = joined_text(files)
    if not text.strip():
        raise MemtendError("Nothing is known to be loaded at the start.")
    lines: list[Line] = [
        ("", safe_text(line.expandtabs(4), "heading" if line.startswith("--- /") else ""))
        for line in mask_secrets(text, Document("", text.encode(errors="replace"))).split("\n")
    ]
    tokens = sum(one.tokens for one in files if one.when == "always")
    await context.app.ask(Notice(f"As the agent gets it: about {tokens:,} tokens", lines))


async def rule_from_selection(context: FlowContext) -> None:
    selection = context.selection
    fact = selection.fact if selection.in_entry_pane else None
    await ask_and_make_rule(context, selection.path, selection.ref_to(fact) if fact else None)


async def ask_and_make_rule(context: FlowContext, path: str, fact: Ref | None) -> Plan | None:
    broker, options, refusal = context.broker, [], None
    await asyncio.to_thread(broker.include_instructions)
    for scope in get_args(RuleScope):
        try:
            file = await asyncio.to_thread(file_for_rules, broker.view, scope, broker.dirs.home)
        except MemtendError as error:
            refusal = error
        else:
            options.append(Option(file, _FOR_WHOM[scope], broker.dirs.abbreviate(file)))
    if refusal and not options:
        raise refusal
    chosen = await context.app.ask(
        Picker(f"Make a rule of this {'fact' if fact else 'entry'}", options)
    )
    if chosen is None:
        return None
    if fact:
        return await commit(context, on_entry(path, make_rule, fact=fact, file=chosen))
    return await _write_rule(context, broker.view.document(path), chosen)


async def _write_rule(context: FlowContext, doc: Document, file: Path) -> Plan | None:
    """Let the person word the rule that an entry becomes. The preview lists what is dropped."""
    require_whole_entry(context.broker.view, doc)

    async def attempt(text: str) -> Plan | None:
        return await commit(context, on_entry(doc.path, make_rule, fact=None, file=file, text=text))

    title, rule = f"The rule for {file.name}", entry_as_rule(doc)
    about = warning_lines([f"Dropped with the entry: {text}" for text in left_out(doc, rule)])
    return await ask_text(context, title, attempt, rule, about=about, multiline=True, verb="go on")
