"""The one path by which the browser writes, and the questions that several flows ask."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from memtend.core.errors import MemtendError, NameTaken
from memtend.core.finding import Answer
from memtend.core.guard import GuardRefusal
from memtend.core.plan import Plan
from memtend.core.purge.audit_log import lift
from memtend.core.text.names import fold, folder_of
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line, diff_lines, warning_lines
from memtend.tui.drawing import safe_text
from memtend.tui.keys import CANCEL, Key
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.lists import Option, Picker
from memtend.tui.screens.prompt import Prompt

T = TypeVar("T")
Action = Callable[[View], Plan]
APPLY = Key("apply", "enter y", "apply")


async def make_plan(browser: Browser, action: Action, *, sweep: bool = False) -> Plan:
    """`sweep` first for an action that must know of every link."""

    def plan() -> Plan:
        if sweep:
            browser.broker.refresh()
        return action(browser.broker.view)

    return await asyncio.to_thread(plan)


async def preview(
    browser: Browser, plan: Plan, keys: Sequence[Key] = (APPLY,), classes: str = ""
) -> str | None:
    lines = await asyncio.to_thread(diff_lines, plan.changes)
    lines = [*warning_lines(plan.warnings), *([BLANK] if plan.warnings else []), *lines]
    return await browser.shell.ask(Notice(plan.summary, lines, (*keys, CANCEL), classes))


async def apply(browser: Browser, plan: Plan, *, quiet: bool = False) -> Plan:
    try:
        applied = await asyncio.to_thread(browser.broker.apply, plan)
    finally:
        shown_path = browser.path
        browser.clear_marks()
        browser.reload()
        browser.jobs.index()
    for change in applied.changes:
        if change.source and change.source == shown_path:
            browser.index.select(change.path)
            browser.show_entry()
    if applied.warnings or not quiet:
        back = {"undo": "ctrl+r redoes", "purge": "for good"}.get(plan.kind, "u undoes")
        said = f"{applied.summary} · {back}" if applied.changes else "Nothing changed."
        browser.shell.toast(
            "\n".join([said, *applied.warnings]), "warning" if applied.warnings else "information"
        )
    return applied


async def commit(
    browser: Browser,
    action: Action,
    *,
    ask: bool | None = None,
    sweep: bool = False,
    quiet: bool = False,
) -> Plan | None:
    """Plan and apply. Unless `ask` says otherwise, a plan that reaches far is shown first."""
    plan = await pass_guard(browser, await make_plan(browser, action, sweep=sweep))
    if plan.kind == "purge":
        return await confirm_and_purge(browser, plan)
    if (plan.preview if ask is None else ask) and not await preview(browser, plan):
        return None
    return await apply(browser, plan, quiet=quiet)


async def pass_guard(browser: Browser, plan: Plan) -> Plan:
    """The Plan, once the guard lets it pass."""
    while True:
        try:
            await asyncio.to_thread(browser.broker.check_guard, plan)
        except GuardRefusal as refusal:
            plan = await _past_the_guard(browser, plan, refusal)
        else:
            return plan


async def confirm_and_purge(browser: Browser, plan: Plan) -> Plan | None:
    """Show a purge, and apply it once the word for it has been typed."""
    if not await preview(browser, plan, [Key("go", "enter", "go on")], "-danger"):
        return None

    async def confirmed(word: str) -> Plan:
        if word.strip().lower() != "purge":
            raise MemtendError("Type the word purge, or press esc.")
        browser.searching.close()
        return await apply(browser, plan, quiet=True)

    about = text_lines(
        "This cannot be undone. Our journal, snapshots and index forget it too.", "error"
    )
    title = "Type “purge” to confirm"
    return await ask_text(browser, title, confirmed, about=about, verb="purge", classes="-danger")


async def _past_the_guard(browser: Browser, plan: Plan, refusal: GuardRefusal) -> Plan:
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
    answer = await browser.shell.ask(notice) if notice else None
    if answer == "override":
        return plan._replace(overrides=True)
    if answer == "lift":
        await apply(browser, await make_plan(browser, partial(lift, name=what)), quiet=True)
        return plan
    refusal.use_pointer = answer == "point"
    refusal.hint = "Say where it is kept." if refusal.use_pointer else "" if keys else refusal.hint
    raise refusal


def after_refusal(text: str, refusal: MemtendError) -> tuple[str, str]:
    """The draft to show again, and the message to show with it."""
    pointed = (
        isinstance(refusal, GuardRefusal) and refusal.use_pointer and refusal.with_pointer(text)
    )
    return pointed or text, str(refusal)


async def ask_text(
    browser: Browser,
    title: str,
    attempt: Callable[[str], Awaitable[T | None]],
    text: str = "",
    **options: Any,
) -> T | None:
    """Ask for text and use it. After a refusal or a step back, the text is there again."""
    error, options = "", {"original": text, **options}
    while True:
        answer = await browser.shell.ask(Prompt(title, text, error=error, **options))
        if answer is None:
            return None
        text, error = answer, ""
        try:
            if result := await attempt(text):
                return result
        except MemtendError as refusal:
            text, error = after_refusal(text, refusal)


async def related_entries(browser: Browser, text: str) -> list[str]:
    """The entries that are most about this text, best first."""
    view, paths = browser.broker.view, await asyncio.to_thread(browser.broker.related, text)
    return [path for path in paths if (card := view.card(path)) and card.role == "entry"][:12]


def text_lines(text: str, style: str = "muted") -> list[Line]:
    return [("", safe_text(text, style))]


def entry_options(
    view: View, first: Iterable[str] = (), without: str | None = None
) -> list[Option[str]]:
    rank = {path: i for i, path in enumerate(dict.fromkeys(first))}
    cards = [c for c in view.cards.values() if c.role == "entry" and c.digest and c.path != without]
    cards.sort(key=lambda card: (rank.get(card.path, len(rank)), fold(card.title)))
    return [Option(card.path, card.title, card.path) for card in cards]


async def with_new_entry(
    browser: Browser,
    attempt: Callable[[Answer], Awaitable[Plan | None]],
    about: Sequence[Line] = (),
    title: str = "",
) -> Plan | None:
    """Ask for a title and a folder, and for a word to tell it from a namesake if it has one."""

    async def place(title: str) -> Plan | None:
        if not title.strip():
            raise MemtendError("Give it a title.")
        if (folder := await _folder(browser, title)) is None:
            return None
        try:
            return await attempt(Answer(title, folder))
        except NameTaken as taken:
            why = text_lines(
                f"{taken.message} Give a word that tells them apart: a role, a firm, a place."
            )
            return await ask_text(
                browser, "Which one?", lambda word: attempt(Answer(title, folder, word)), about=why
            )

    return await ask_text(
        browser, "Title of the new entry", place, title, about=about, verb="go on"
    )


async def _folder(browser: Browser, title: str) -> str | None:
    layout, place = browser.broker.layout, browser.places.place
    folders = [name for name in browser.places.folders if not layout.is_archived(f"{name}/")]
    if place.kind == "folder":
        return place.name
    if not folders and layout.files.entries_at_root:
        return ""
    near = folder_of(browser.path or "")
    options = [Option(name, name) for name in sorted(folders, key=lambda name: name != near)]
    if layout.files.entries_at_root:
        options.insert(len(options) if near else 0, Option("", "(the top folder)"))
    picker = Picker(
        f"Folder for {title}",
        options or [Option("notes", "notes", "a new folder; or type another")],
        other=lambda name: Option(name, name, "a new folder"),
    )
    return await browser.shell.ask(picker)
