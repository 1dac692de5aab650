"""Purging a subject: name it, go through the matches, see the diff, confirm, read the receipt."""

import asyncio
from functools import partial

from memtend.core.discovery import name_of
from memtend.core.plan import Plan
from memtend.core.purge import plan as purge_plan
from memtend.core.purge import receipt as purge_receipt
from memtend.core.purge.audit_log import LEGAL_BASES
from memtend.core.purge.choices import measure_loss
from memtend.core.purge.match_sheet import MatchSheet, describe_match
from memtend.core.purge.mentions import Mention
from memtend.core.purge.namesakes import nicknames_of
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import Survey, survey
from memtend.core.sheet import Decisions
from memtend.core.storage.fingerprint_key import make_key
from memtend.core.text.document import Document
from memtend.core.text.names import counted, name_key, one_line, place
from memtend.tui.diffs import BLANK, Line, headline, text_lines, warning_lines
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import ask_text, confirm_and_purge, make_plan
from memtend.tui.keys import DONE, Key
from memtend.tui.masking import mask_secrets
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.lists import Option, Picker
from memtend.tui.screens.sheet import SheetScreen

_FATE_STYLES = {"delete": "error", "redact": "warning", "keep": "muted"}
_BASES = ("Data minimisation", "A request under GDPR Art. 17", "A request under CCPA §1798.105")


async def purge(context: FlowContext) -> None:
    card, view = context.selection.card, context.broker.view
    is_subject = card and card.role == "entry" and card.path not in view.layout.always_loaded(view)
    await purge_named(context, card.title if card and is_subject else "")


async def purge_named(context: FlowContext, name: str, statement: str = "") -> None:
    about = text_lines("Who or what should be forgotten? Put other names for it after semicolons.")
    cards = (card for card in context.broker.view.named(name_key(name)) if card.title == name)
    if nicknames := [nickname for card in cards for nickname in nicknames_of(card)]:
        about += text_lines(f"Its entry also has: {'; '.join(nicknames)}", "")
    if statement:
        masked = mask_secrets(statement, Document("", statement.encode(errors="replace")))
        about = [*text_lines(f"“{one_line(masked)[:400]}”", ""), BLANK, *about]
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
    found = await asyncio.to_thread(survey, broker.view, subject)
    matches, subject = MatchSheet(found), found.subject

    async def finish(decisions: Decisions) -> tuple[Survey, Plan] | None:
        decided = matches.survey(decisions)
        done = await _confirm(context, decided)
        return (decided, done) if done else None

    def status(decisions: Decisions) -> list[Line]:
        decided = matches.survey(decisions)
        certain = counted(decided.total(), "certain match", "certain matches")
        counts = f"{certain}, {decided.total(certain=False)} possible."
        return text_lines(f"{counts} {measure_loss(decided)}", "")

    title = f"{matches.sheet.title} · {name_of(broker.layout, broker.dirs)}"
    sheet = matches.sheet._replace(title=title)
    screen = SheetScreen(broker.view, sheet, finish, status=status, verb="go on", classes="-danger")
    if (outcome := await ask(screen)) is None:
        return None
    found, done = outcome
    await _offer_other_stores(context, subject)
    receipt = await asyncio.to_thread(purge_receipt.receipt, broker, found, broker.view)
    await ask(Notice("Purged", _report(receipt, done), [DONE]))
    return done


async def _confirm(context: FlowContext, found: Survey) -> Plan | None:
    """Ask what is left to ask, and purge. None means that the person went back."""
    basis: str | None = LEGAL_BASES[0]
    if context.broker.layout.files.asks_legal_basis:
        bases = [Option(one, label) for one, label in zip(LEGAL_BASES, _BASES, strict=True)]
        about = text_lines("It goes in the purge log.")
        basis = await context.app.ask(Picker("On what legal basis?", bases, about))
    if basis is None:
        return None
    key = await asyncio.to_thread(make_key, context.broker.dirs)
    action = partial(purge_plan.purge, found=found, key=key, legal_basis=basis)
    return await confirm_and_purge(context, await make_plan(context, action))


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


def _report(receipt: purge_receipt.Receipt, done: Plan) -> list[Line]:
    mentions = receipt.before.mentions
    touched = {mention.path for mention in mentions if mention.fate != "keep"}
    return [
        *text_lines(receipt.tally(), "title"),
        *text_lines(str(measure_loss(receipt.before)), ""),
        *text_lines(receipt.verdict(), "warning" if receipt.ours else "success"),
        BLANK,
        *warning_lines([*done.warnings, *receipt.beyond_reach]),  # Before a list that may be long.
        BLANK,
        *(_describe(mention) for mention in mentions if mention.fate != "keep"),
        *(headline(change) for change in done.changes if change.path not in touched),
        *(_describe(mention) for mention in mentions if mention.fate == "keep"),
    ]


def _describe(mention: Mention) -> Line:
    """Give a mention's fate, and its place with what it is."""
    where = place(mention.path, mention.line)
    fate = safe_text(mention.fate.ljust(8), _FATE_STYLES[mention.fate])
    what = safe_text(f"  {describe_match(mention)}", "muted")
    return fate, join_text(safe_text(where, "heading"), what)
