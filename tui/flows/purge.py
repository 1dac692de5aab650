"""Purging a subject: name it, go through the matches, see the diff, confirm, read the report."""

import asyncio
from functools import partial

from memtend.core.actions import purge as purging
from memtend.core.actions.mentions import Mention
from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.core.text.names import counted
from memtend.core.text.subject import Subject
from memtend.tui.diffs import BLANK, Line, headline, notes
from memtend.tui.flows.common import apply, planned, preview, said, typed
from memtend.tui.keys import Key
from memtend.tui.rows import joined, shown
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.lists import Checklist

_STYLES = {"delete": "error", "redact": "warning", "keep": "muted"}
_KINDS = {"file": "their own file", "name": "file name", "fact": "dated fact", "row": "index row"}


async def purge(browser: Browser) -> None:
    card = browser.index.card
    about = said("Who or what should be forgotten? Put other names for it after semicolons.")
    name = card.title if card and card.role == "entry" else ""
    await typed(
        browser,
        "Purge",
        partial(_purge, browser),
        name,
        about=about,
        verb="search",
        classes="-danger",
    )


async def _purge(browser: Browser, names: str) -> Plan | None:
    name, *aliases = [one.strip() for one in names.split(";") if one.strip()] or [""]
    subject, broker = Subject(name, aliases), browser.broker
    await asyncio.to_thread(broker.refresh)
    found = await asyncio.to_thread(purging.survey, broker.view, subject)
    about = said(
        f"{counted(found.total(), 'match', 'matches')}, and {found.total(certain=False)} possible."
    )
    while True:
        if found.mentions:
            matches = Checklist(
                f"Purge {name}", about, found.mentions, _mention, _next_fate, classes="-danger"
            )
            if (mentions := await browser.shell.ask(matches)) is None:
                return None
            found = found._replace(mentions=mentions)
        plan = await planned(browser, partial(purging.purge, found=found))
        if not plan.changes or await preview(
            browser, plan, [Key("go", "enter", "go on")], "-danger"
        ):
            break
    warning = said("This cannot be undone. Our journal and search index forget it too.", "error")
    if not plan.changes:
        warning += said("No file of the store changes; only our own copies are searched.")

    async def confirmed(word: str) -> Plan:
        if word.strip().lower() != "purge":
            raise MemtendError("Type the word purge, or press esc.")
        return await apply(browser, plan, quiet=True)

    done = await typed(
        browser,
        "Type “purge” to confirm",
        confirmed,
        about=warning,
        verb="purge",
        classes="-danger",
    )
    if done:
        browser.searching.close()
        browser.reload()
        left = await asyncio.to_thread(purging.survey, broker.view, subject)
        await browser.shell.ask(
            Notice("Purged", _report(found, done, left), [Key("cancel", "enter escape q", "close")])
        )
    return done


def _next_fate(mention: Mention) -> Mention:
    fates = mention.fates * 2
    return mention._replace(fate=fates[fates.index(mention.fate) + 1])


def _mention(mention: Mention, width: int) -> list[Line]:
    where = mention.path + f":{mention.line}" * bool(mention.line)
    kind = _KINDS.get(mention.kind, "in text") if mention.certain else "possible match"
    place = joined(shown(where, "heading"), shown(f"  {kind}", "muted"))
    fate = shown(f"{mention.fate:<8}", _STYLES[mention.fate])
    return [(fate, place), (" " * 8, shown(mention.text, "muted" * (mention.fate == "keep")))]


def _report(found: purging.Survey, done: Plan, left: purging.Survey) -> list[Line]:
    before, after, possible = found.total(), left.total(), left.total(certain=False)
    tally = f"{counted(before, 'match', 'matches')} before, {after} now. {possible} possible left."
    lines = [*said(tally, "title"), BLANK]
    for mention in (mention for mention in found.mentions if mention.fate != "keep"):
        lines.append(_mention(mention, 0)[0])
    upkeep = [c for c in done.changes if all(c.path != m.path for m in found.mentions)]
    return [*lines, *map(headline, upkeep), BLANK, *notes([*done.warnings, *left.beyond_reach])]
