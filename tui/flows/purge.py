"""Purging a subject: name it, go through the matches, see the diff, confirm, read the receipt."""

import asyncio
from functools import partial

from memtend.core.plan import Plan
from memtend.core.purge import plan as purge_plan
from memtend.core.purge import receipt as purge_receipt
from memtend.core.purge.audit_log import LEGAL_BASES
from memtend.core.purge.mentions import Mention
from memtend.core.purge.subject import Subject
from memtend.core.storage.fingerprint_key import make_key
from memtend.core.text.names import counted
from memtend.tui.diffs import BLANK, Line, headline, text_lines, warning_lines
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import ask_text, confirm_and_purge, make_plan
from memtend.tui.keys import DONE, Key
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.lists import Checklist, Option, Picker

_STYLES = {"delete": "error", "redact": "warning", "keep": "muted"}
_KINDS = {"file": "their own file", "name": "file name", "fact": "dated fact", "row": "index row"}
_BASES = ("Data minimisation", "A request under GDPR Art. 17", "A request under CCPA §1798.105")


async def purge(context: FlowContext) -> None:
    card = context.selection.card
    await purge_named(context, card.title if card and card.role == "entry" else "")


async def purge_named(context: FlowContext, name: str) -> None:
    about = text_lines("Who or what should be forgotten? Put other names for it after semicolons.")
    attempt = partial(_purge, context)
    await ask_text(
        context,
        "Purge",
        attempt,
        name,
        about=about,
        verb="search",
        select_all=True,
        classes="-danger",
    )


async def _purge(context: FlowContext, names: str) -> Plan | None:
    name, *aliases = [one.strip() for one in names.split(";") if one.strip()] or [""]
    subject, broker, ask = Subject(name, aliases), context.broker, context.app.ask
    await asyncio.to_thread(broker.refresh)
    found = await asyncio.to_thread(purge_plan.survey, broker.view, subject)
    tally = (
        f"{counted(found.total(), 'match', 'matches')}, and {found.total(certain=False)} possible."
    )
    found = found._replace(mentions=sorted(found.mentions, key=lambda one: not one.certain))
    bases = [Option(basis, label) for basis, label in zip(LEGAL_BASES, _BASES, strict=True)]
    done = None
    while not done:
        matches = Checklist(
            f"Purge {name}",
            text_lines(tally),
            found.mentions,
            _mention,
            _next_fate,
            classes="-danger",
        )
        if (mentions := await ask(matches) if found.mentions else []) is None:
            return None
        found = found._replace(mentions=mentions, reviewed=True)
        about = text_lines("It goes in the purge log.")
        if not found.mentions:
            none = f"The store does not name {name}. Go on to erase our copies and block the name."
            about = [*text_lines(none, "warning"), *about]
        basis = await ask(Picker("On what legal basis?", bases, about))
        if basis:
            key = await asyncio.to_thread(make_key, broker.dirs)
            plan = await make_plan(
                context, partial(purge_plan.purge, found=found, key=key, legal_basis=basis)
            )
            done = await confirm_and_purge(context, plan)
        if not found.mentions and not done:
            return None
    await _offer_other_stores(context, subject)
    receipt = await asyncio.to_thread(purge_receipt.receipt, broker, found, broker.view)
    await ask(Notice("Purged", _report(receipt, done), [DONE]))
    return done


async def _offer_other_stores(context: FlowContext, subject: Subject) -> None:
    traces = await asyncio.to_thread(purge_receipt.traces, context.broker, subject)
    if not traces:
        return
    why = "memtend's own data for these stores names it too. Their files stay as they are."
    lines = [*text_lines(why, ""), BLANK, *warning_lines(list(map(str, traces)))]
    keys = Key("erase", "enter y", "erase it there too"), Key("cancel", "n escape", "leave it")
    if await context.app.ask(Notice("Elsewhere", lines, keys, "-danger")):
        for trace in traces:
            await asyncio.to_thread(purge_receipt.erase_trace, context.broker, trace, subject)


def _next_fate(mention: Mention) -> Mention:
    fates = mention.fates * 2
    return mention._replace(fate=fates[fates.index(mention.fate) + 1])


def _mention(mention: Mention, width: int) -> list[Line]:
    where = mention.path + (f":{mention.line}" if mention.line else "")
    kind = _KINDS.get(mention.kind, "in text") if mention.certain else "possible match"
    place = join_text(safe_text(where, "heading"), safe_text(f"  {kind}", "muted"))
    fate = safe_text(f"{mention.fate:<8}", _STYLES[mention.fate])
    return [
        (fate, place),
        (" " * 8, safe_text(mention.text, "muted" if mention.fate == "keep" else "")),
    ]


def _report(receipt: purge_receipt.Receipt, done: Plan) -> list[Line]:
    mentions = receipt.before.mentions
    touched = {mention.path for mention in mentions if mention.fate != "keep"}
    return [
        *text_lines(receipt.tally(), "title"),
        *text_lines(receipt.verdict(), "warning" if receipt.ours else "success"),
        BLANK,
        *warning_lines([*done.warnings, *receipt.beyond_reach]),  # Before a list that may be long.
        BLANK,
        *(_mention(mention, 0)[0] for mention in mentions if mention.fate != "keep"),
        *(headline(change) for change in done.changes if change.path not in touched),
        *(_mention(mention, 0)[0] for mention in mentions if mention.fate == "keep"),
    ]
