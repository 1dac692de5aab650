"""The keys that act on whole entries."""

from collections.abc import Callable
from functools import partial

from memtend.core.actions import entries
from memtend.core.actions.extract import extract
from memtend.core.draft import combine
from memtend.core.errors import MemtendError
from memtend.core.finding import Answer
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.plan import Plan
from memtend.core.text.document import Section
from memtend.core.text.facts import Fact
from memtend.core.text.names import counted, one_line
from memtend.core.view import View
from memtend.tui.flows.common import ask_text, commit, entry_options, text_lines, with_new_entry
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.lists import Option, Picker


async def new(browser: Browser) -> None:
    def attempt(answer: Answer, view: View) -> Plan:
        return entries.new(view, answer.text, folder=answer.folder, qualifier=answer.qualifier)

    if plan := await with_new_entry(browser, lambda a: commit(browser, partial(attempt, a))):
        browser.visit(plan.changes[0].path)


async def set_field(browser: Browser) -> None:
    path = browser.path or ""

    async def attempt(text: str) -> Plan | None:
        name, equals, value = text.partition("=")
        if not equals:
            raise MemtendError("Write it as NAME=VALUE.")
        return await commit(
            browser,
            _on_each(
                browser, entries.set_fields, "Set a field of", values={name.strip(): value.strip()}
            ),
        )

    about = text_lines("As in status=paused, or tags=maps, ink. An empty value removes the field.")
    await ask_text(
        browser,
        f"Set a field of {_named(browser) if browser.index.marked else path}",
        attempt,
        about=about,
    )


async def move(browser: Browser) -> None:
    if browser.pane is browser.entry and browser.entry.fact:
        await _extract(browser, browser.entry.fact)
        return
    many = len(browser.paths) > 1

    async def attempt(to: str) -> Plan | None:
        action = _on_each(browser, entries.move, "Move", to=to.rstrip("/") + "/" if many else to)
        return await commit(browser, action, sweep=True)

    about = text_lines(
        "A folder." if many else "A new path, or a folder ending in /. Links follow."
    )
    text = "" if many else browser.paths[0]
    await ask_text(browser, f"Move {_named(browser)}", attempt, text, about=about, verb="go on")


async def archive(browser: Browser) -> None:
    back = all(map(browser.broker.layout.is_archived, browser.paths))
    action, verb = (entries.restore, "Restore") if back else (entries.archive, "Archive")
    await commit(browser, _on_each(browser, action, verb), sweep=True)


async def delete(browser: Browser) -> None:
    direct = browser.broker.layout.settings(browser.broker.view).delete_policy == "direct"
    await commit(browser, _on_each(browser, entries.delete, "Delete"), ask=not direct, sweep=True)


def _on_each(
    browser: Browser, action: Callable[..., Plan], verb: str, **options: object
) -> Callable[[View], Plan]:
    steps = [partial(action, entry=path, **options) for path in browser.paths]
    return partial(combine, summary=f"{verb} {_named(browser)}", actions=steps)


def _named(browser: Browser) -> str:
    paths = browser.paths
    return paths[0] if len(paths) == 1 else counted(len(paths), "entry", "entries")


async def _extract(browser: Browser, fact: Fact) -> None:
    path, view = browser.path or "", browser.broker.view
    doc = view.document(path)
    part: Section | list[Fact] = browser.entry.marked or [fact]
    around = [s for s in doc.sections if s.start < fact.line <= s.end and s != doc.heading][::-1]
    if around and not browser.entry.marked:
        options = [Option(part, "This fact", one_line(fact.text))]
        options += [Option(section, "The section", section.title) for section in around]
        if (chosen := await browser.shell.ask(Picker("Move what?", options))) is None:
            return
        part = chosen

    def into_new(answer: Answer, view: View) -> Plan:
        entry = NewEntry(answer.text, answer.folder)
        return extract(view, path, part, entry, qualifier=answer.qualifier)

    picker = Picker[str | NewEntry](
        "Move it into",
        entry_options(view, without=path),
        text_lines("Choose an entry, or type the title of a new one. A link stays behind."),
        lambda title: Option(NewEntry(title), title, "a new entry"),
    )
    destination = await browser.shell.ask(picker)
    if isinstance(destination, NewEntry):
        await with_new_entry(
            browser, lambda a: commit(browser, partial(into_new, a)), title=destination.title
        )
    elif destination:
        await commit(browser, partial(extract, entry=path, part=part, into=destination))
