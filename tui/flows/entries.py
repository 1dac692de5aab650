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
from memtend.core.text.ref import Ref
from memtend.core.view import View
from memtend.tui.diffs import text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.new_entry import ask_new_entry
from memtend.tui.flows.questions import entry_options, with_new_entry
from memtend.tui.flows.writing import ask_text, commit, on_entry
from memtend.tui.masking import mask_secrets
from memtend.tui.screens.lists import Option, Picker


async def new(context: FlowContext) -> None:
    async def attempt(entry: NewEntry, qualifier: str) -> Plan | None:
        return await commit(context, partial(entries.new, **entry._asdict(), qualifier=qualifier))

    if plan := await ask_new_entry(context, attempt):
        context.panes.visit(plan.changes[0].path)


async def set_field(context: FlowContext) -> None:
    path = context.selection.path

    async def attempt(text: str) -> Plan | None:
        name, equals, value = text.partition("=")
        if not equals:
            raise MemtendError("Write it as NAME=VALUE.")
        return await commit(
            context,
            _on_each(
                context, entries.set_fields, "Set a field of", values={name.strip(): value.strip()}
            ),
        )

    about = text_lines("As in status=paused, or tags=maps, ink. An empty value removes the field.")
    await ask_text(
        context,
        f"Set a field of {_named(context) if context.selection.marked_paths else path}",
        attempt,
        about=about,
    )


async def move(context: FlowContext) -> None:
    if context.selection.in_entry_pane and context.selection.fact:
        await _extract(context, context.selection.fact)
        return
    many = len(context.selection.paths) > 1

    async def attempt(to: str) -> Plan | None:
        action = _on_each(context, entries.move, "Move", to=to.rstrip("/") + "/" if many else to)
        return await commit(context, action, sweep=True)

    about = text_lines(
        "A folder." if many else "A new path, or a folder ending in /. Links follow."
    )
    text = "" if many else context.selection.paths[0]
    await ask_text(context, f"Move {_named(context)}", attempt, text, about=about, verb="go on")


async def rename(context: FlowContext) -> None:
    path, card = context.selection.path, context.selection.card

    async def attempt(title: str) -> Plan | None:
        return await commit(context, on_entry(path, entries.rename, title=title), sweep=True)

    about = text_lines("Its file's name, its index row and the links to it follow.")
    await ask_text(
        context, f"Rename {path}", attempt, card.title if card else "", about=about, verb="go on"
    )


async def archive(context: FlowContext) -> None:
    back = all(map(context.broker.layout.is_archived, context.selection.paths))
    action, verb = (entries.restore, "Restore") if back else (entries.archive, "Archive")
    await commit(context, _on_each(context, action, verb), sweep=True)


async def delete(context: FlowContext) -> None:
    direct = context.broker.layout.settings(context.broker.view).delete_policy == "direct"
    await commit(context, _on_each(context, entries.delete, "Delete"), ask=not direct, sweep=True)


def _on_each(
    context: FlowContext, action: Callable[..., Plan], verb: str, **options: object
) -> Callable[[View], Plan]:
    steps = [on_entry(path, action, **options) for path in context.selection.paths]
    return partial(combine, summary=f"{verb} {_named(context)}", actions=steps)


def _named(context: FlowContext) -> str:
    paths = context.selection.paths
    return paths[0] if len(paths) == 1 else counted(len(paths), "entry", "entries")


async def _extract(context: FlowContext, fact: Fact) -> None:
    path, view = context.selection.path, context.broker.view
    doc = view.document(path)
    chosen_facts = context.selection.marked_facts or [fact]
    part: Section | list[Ref] = [context.selection.ref_to(one) for one in chosen_facts]
    around = doc.sections_around(fact.block.start)[::-1]
    if around and not context.selection.marked_facts:
        options = [Option(part, "This fact", mask_secrets(one_line(fact.text), doc))]
        options += [Option(section, "The section", section.title) for section in around]
        if (chosen := await context.app.ask(Picker("Move what?", options))) is None:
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
    destination = await context.app.ask(picker)
    if isinstance(destination, NewEntry):
        await with_new_entry(
            context, lambda a: commit(context, partial(into_new, a)), title=destination.title
        )
    elif destination:
        await commit(context, partial(extract, entry=path, part=part, into=destination))
