"""The keys that act on facts."""

import asyncio
from collections.abc import Callable
from functools import partial

from memtend.core.actions import facts, inbox
from memtend.core.actions.echoes import Echo, find_echoes, with_echoes
from memtend.core.draft import combine
from memtend.core.plan import Plan
from memtend.core.text.facts import Fact
from memtend.core.text.names import counted, one_line
from memtend.tui.diffs import Line
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.flows.common import Action, ask_text, commit, related_entries, text_lines
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.lists import Checklist
from memtend.tui.screens.prompt import Prompt

Ticked = tuple[Echo, bool]


async def add(browser: Browser) -> None:
    path = browser.path or ""

    async def attempt(text: str) -> Plan | None:
        return _land(browser, text, await commit(browser, lambda view: facts.add(view, path, text)))

    await ask_text(browser, f"Add a fact to {path}", attempt)


async def capture(browser: Browser) -> None:
    await ask_text(
        browser,
        "A note for the inbox",
        lambda text: commit(browser, lambda view: inbox.capture(view, text)),
    )


async def supersede(browser: Browser) -> None:
    path, fact = browser.path, browser.entry.fact
    if path is None or fact is None:
        return

    async def attempt(text: str) -> Plan | None:
        action = partial(facts.supersede, entry=path, fact=fact, text=text)
        return _land(browser, text, await _with_echoes(browser, action, path, fact, text))

    about: list[Line] = [
        (safe_text("Was  ", "muted"), safe_text(one_line(fact.text)[:400], "muted"))
    ]
    code = fact.block.kind == "code"
    await ask_text(
        browser,
        "What is true now?",
        attempt,
        fact.text,
        about=about,
        multiline=code,
        verb="supersede",
    )


async def retract(browser: Browser) -> None:
    path, fact = browser.path, browser.entry.fact
    if path is None or fact is None:
        return
    if browser.entry.marked:
        await _each(browser, facts.retract, "Retract")
    else:
        await _with_echoes(browser, partial(facts.retract, entry=path, fact=fact), path, fact, "")


async def doubt(browser: Browser) -> None:
    await _each(browser, facts.doubt, "Doubt")


async def confirm(browser: Browser) -> None:
    await _each(browser, facts.confirm, "Confirm")


async def _each(browser: Browser, action: Callable[..., Plan], verb: str) -> None:
    chosen = browser.entry.marked or filter(None, [browser.entry.fact])
    steps = [partial(action, entry=browser.path, fact=fact) for fact in chosen]
    summary = f"{verb} {counted(len(steps), 'fact')} in {browser.path}"
    await commit(browser, lambda view: combine(view, summary, steps))


async def _with_echoes(
    browser: Browser, action: Action, path: str, fact: Fact, new: str
) -> Plan | None:
    """Commit a supersede or retract, offering to mend the other places that say the same."""
    await asyncio.to_thread(action, browser.broker.view)  # Refuse before asking anything more.
    others = await related_entries(browser, fact.text)
    echoes = await asyncio.to_thread(find_echoes, browser.broker.view, path, fact, new, others)

    async def edit(item: Ticked) -> Ticked:
        text = await browser.shell.ask(Prompt("Change it to", item[0].mended or item[0].text))
        return item if text is None else (item[0]._replace(mended=text), True)

    ticked: list[Ticked] | None = [
        (echo, echo.place in ("description", "index")) for echo in echoes
    ]
    if ticked:
        about = text_lines(
            "The old statement seems to stand here too. The ticked ones change with it."
        )
        ticked = await browser.shell.ask(
            Checklist(
                "Said elsewhere", about, ticked, _echo, lambda item: (item[0], not item[1]), edit
            )
        )
    if ticked is None:
        return None
    mends = [echo for echo, tick in ticked if tick]
    return await commit(browser, lambda view: with_echoes(view, action(view), mends))


def _echo(item: Ticked, width: int) -> list[Line]:
    echo, tick = item
    where = join_text(
        safe_text(f"{echo.path}:{echo.line}", "heading"), safe_text(f"  {echo.place}", "muted")
    )
    old = one_line(echo.text)[:400]
    if not tick:
        return [(safe_text("[ ] ", "key"), where), ("    ", safe_text(old))]
    new = safe_text(echo.mended, "success") if echo.mended else safe_text("(taken out)", "muted")
    return [
        (safe_text("[x] ", "key"), where),
        (safe_text("  - ", "error"), safe_text(old, "error")),
        (safe_text("  + ", "success"), new),
    ]


def _land(browser: Browser, text: str, plan: Plan | None) -> Plan | None:
    """Put the cursor on the fact that was just written."""
    doc = browser.entry.parts.doc if plan and browser.entry.parts else None
    for fact in doc.facts if doc else ():
        if fact.state == "current" and one_line(fact.text) == one_line(text):
            browser.show_entry(fact.line)
            break
    return plan
