"""Following the link under the cursor, or making the entry that it lacks."""

from functools import partial
from posixpath import join, normpath

from memtend.core.actions import entries
from memtend.core.errors import NotFound
from memtend.core.finding import Answer
from memtend.core.plan import Plan
from memtend.core.text.links import Link, unescaped
from memtend.core.text.names import folder_of, is_markdown
from memtend.core.view import View
from memtend.tui.diffs import text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.questions import with_new_entry
from memtend.tui.flows.writing import commit
from memtend.tui.screens.lists import Option, Picker


async def follow_link(context: FlowContext) -> None:
    """Go where the link under the cursor leads, asking which if there are several."""
    entry = context.panes.entry
    options: list[Option[str | Link]] = [
        Option(path, target, path) for target, path in entry.destinations if path
    ]
    unwritten, path = entry.unwritten_links, context.selection.path
    for link in unwritten:
        if _missing_entry(link, path):
            options.append(Option(link, link.target, "not written yet"))
    if unwritten and not options:
        raise NotFound(f"“{unwritten[0].target}” leads to nothing in this store.")
    if len(options) > 1:
        chosen = await context.app.ask(Picker("Follow which link?", options))
    else:
        chosen = options[0].value if options else None
    if isinstance(chosen, Link):
        await _offer_entry(context, chosen)
    elif chosen:
        context.panes.follow(chosen)


def _missing_entry(link: Link, source: str) -> str:
    """The name or path of the entry that a link wants, or "" if no entry could be its target."""
    target = unescaped(link.target)
    if link.kind == "markdown":
        target = normpath(join(folder_of(source), target))
    is_outside = target.startswith(("../", "/", "~"))
    return target if not is_outside and (is_markdown(target) or link.kind == "wiki") else ""


async def _offer_entry(context: FlowContext, link: Link) -> None:
    """Offer a new entry, named and placed so that the link leads to it."""
    target = _missing_entry(link, context.selection.path)
    name = target.rpartition("/")[2]
    if folder_of(target) or link.kind == "markdown":
        context = context._replace(selection=context.selection._replace(folder=folder_of(target)))

    def attempt(answer: Answer, view: View) -> Plan:
        return entries.new(view, answer.text, folder=answer.folder, qualifier=answer.qualifier)

    about = text_lines(f"“{link.target}” leads to nothing in this store. Make that entry?")
    title = name.rpartition(".")[0] if is_markdown(name) else name
    plan = await with_new_entry(
        context, lambda answer: commit(context, partial(attempt, answer)), about, title
    )
    if plan:
        context.panes.follow(plan.changes[0].path)
