"""Asking the user's agent: the one screen that comes first, and stopping it again."""

import asyncio

from memtend.core.audit.jobs import Job
from memtend.core.audit.programs import OWN_COMMAND, Program, choose_program, installed_programs
from memtend.core.audit.run import AuditRun
from memtend.core.storage.user_settings import save_user_setting
from memtend.tui.asking import Asking
from memtend.tui.diffs import BLANK, Line, text_lines
from memtend.tui.drawing import safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.keys import CANCEL, Key
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.lists import Option, Picker

_SEND, _OTHER = Key("send", "enter y", "send it"), Key("other", "o", "another agent")
_NOTHING_DUE = {
    "truth": "Nothing is due: all has been checked as it is now. Mark entries to ask again.",
    "inbox": "No item is left to ask about.",
}


async def ask_agent(context: FlowContext, job: Job) -> bool:
    """Start a job in the background, or offer to stop the one that runs. True if it was started."""
    app, broker = context.app, context.broker
    if app.asking and app.asking.is_running:
        await _offer_to_stop(context, app.asking)
        return False
    await asyncio.to_thread(broker.include_instructions)
    program = app.program or choose_program(broker.dirs)
    while True:
        run = await asyncio.to_thread(AuditRun, broker, job, program)
        if not run.slices:
            app.toast(_NOTHING_DUE.get(job.purpose, "Your agent has been through all of that."))
            return False
        answer = "send" if run.is_agreed else await _ask_first(context, run)
        if answer is None:
            return False
        if answer == "send":
            break
        program = await choose_agent(context) or program
    await asyncio.to_thread(run.agree)
    app.asking = Asking(run)
    app.background(app.asking.go(app.tell_news))
    app.tell_news()
    return True


async def choose_agent(context: FlowContext) -> Program | None:
    dirs = context.broker.dirs
    choose_program(dirs)  # It says so if there is none.
    options = [Option(one, one.label, one.command) for one in installed_programs(dirs)]
    program = await context.app.ask(Picker("Which agent?", options))
    if program and program.name != OWN_COMMAND:
        save_user_setting(dirs, "agent", program.name)
    return program


async def _ask_first(context: FlowContext, run: AuditRun) -> str | None:
    lines: list[Line] = []
    for name, said in (await asyncio.to_thread(run.disclosure)).items():
        lines += [(safe_text(f"{name:<9}", "muted"), safe_text(said)), BLANK]
    lines += text_lines("memtend checks what it cites, and you decide each proposal.")
    has_others = not context.app.program and len(installed_programs(context.broker.dirs)) > 1
    keys = [_SEND, _OTHER, CANCEL] if has_others else [_SEND, CANCEL]
    return await context.app.ask(Notice("Ask your agent?", lines, keys))


async def _offer_to_stop(context: FlowContext, asking: Asking) -> None:
    lines = [*text_lines(asking.status, ""), BLANK, *text_lines("Finished slices are kept.")]
    keys = (
        Key("stop", "s exclamation_mark", "stop it"),
        Key("cancel", "escape enter", "let it go on"),
    )
    if await context.app.ask(Notice("Your agent", lines, keys)):
        asking.run.stop.set()
