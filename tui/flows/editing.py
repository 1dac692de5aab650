"""Editing a whole entry, here or in the user's editor."""

from functools import partial

from textual.app import SuspendNotSupported

from memtend.core.actions.entries import EditClash, bring_back, edit
from memtend.core.errors import MemtendError
from memtend.core.layouts.shared.relink import target_for
from memtend.core.plan import Plan
from memtend.core.text.document import Document
from memtend.core.view import View
from memtend.tui.external_editor import edit_externally
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.questions import entry_options
from memtend.tui.flows.writing import after_refusal, commit
from memtend.tui.screens.editor import Editor, Links

_MOST_CHARACTERS = 300_000  # Beyond this, the built-in editor would crawl.


async def here(context: FlowContext) -> None:
    await edit_here(context, context.selection.path, context.selection.line)


async def edit_here(context: FlowContext, path: str, line: int | None) -> Plan | None:
    doc = context.broker.view.document(path)
    if len(doc.text) > _MOST_CHARACTERS:
        raise MemtendError(f"{doc.path} is too long to edit here.", "Press E for your own editor.")
    return await _until_saved(context, doc, None, line)


async def outside(context: FlowContext) -> None:
    broker = context.broker
    doc, failure = broker.view.document(context.selection.path), None
    try:
        with context.app.suspend():
            try:
                drafts = broker.dirs.cache_of(broker.root) / "drafts"
                text = edit_externally(doc.text, doc.path, drafts, context.selection.line)
            except MemtendError as error:
                failure = error  # Raised in here, it would leave the terminal suspended.
    except SuspendNotSupported:
        raise MemtendError(
            "This terminal cannot be lent to an editor.", "Press e instead."
        ) from None
    if failure:
        raise failure
    await _until_saved(context, doc, text, context.selection.line)


async def _until_saved(
    context: FlowContext, doc: Document, draft: str | None, line: int | None
) -> Plan | None:
    """Save the draft, or get one. Whatever stands in the way, it comes back in the editor."""
    path, base, text, error = doc.path, doc.text, doc.text, ""
    while True:
        if draft is not None:
            text, error = draft, ""
            try:
                if plan := await commit(context, partial(_save, doc=doc, text=text, base=base)):
                    return plan
            except EditClash as clash:
                text, base = clash.text, clash.base
                error = f"{clash.message} Both versions are between <<<<<<< and >>>>>>>."
            except MemtendError as refusal:
                text, error = after_refusal(text, refusal)
        links = _links(context.broker.view, path)
        start = line or (doc.body_start + 1 if doc.facts else max(len(doc.lines), 1))
        editor = Editor(path, text, links, original=base, line=start, error=error)
        if (draft := await context.app.ask(editor)) is None:
            return None


def _links(view: View, path: str) -> Links:
    return Links(
        entry_options(view, without=path),
        whole=partial(view.layout.links.write, view, path),
        target=partial(target_for, view, path, "markdown"),
    )


def _save(view: View, doc: Document, text: str, base: str) -> Plan:
    """Edit the file, or offer the text as a new file if it was deleted meanwhile."""
    if view.exists(doc.path):
        return edit(view, doc.path, text, base=base)
    plan = bring_back(view, doc.path, doc.with_text(text).data)
    warning = f"{doc.path} was deleted while you edited it. This saves your text as a new file."
    return plan._replace(warnings=(warning, *plan.warnings), preview=True)
