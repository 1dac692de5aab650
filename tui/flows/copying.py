"""The keys that copy to the clipboard."""

from collections.abc import Sequence

from memtend.core.text.document import Document
from memtend.core.text.facts import Fact, code_lines
from memtend.core.text.names import counted, one_line
from memtend.core.text.secrets import BULLET
from memtend.tui.drawing import safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.masking import Secrets, mask_secrets
from memtend.tui.safe import escape_controls

_EXCERPT = 24  # Columns. The toast then fits on one line of a small terminal.


async def copy(context: FlowContext) -> None:
    """Copy the most particular thing chosen: a selection, marked facts, a fact, or the path."""
    entry, selection = context.panes.entry, context.selection
    if selected := entry.selected_text:
        entry.clear_selection()
        _copy_text(context, selected, "the selection")
    elif not (selection.in_entry_pane and entry.parts):
        await copy_path(context)
    elif marked := selection.marked_facts:
        doc = entry.parts.doc
        text = "\n".join(line for fact in marked for line in _as_written(doc, fact, marked))
        _copy_text(context, mask_secrets(text, doc), counted(len(marked), "fact"))
    elif selection.fact:
        _copy_fact(context, entry.parts.doc, selection.fact)
    else:
        context.app.toast("The cursor is not on a fact. Y copies the path.", "warning")


async def copy_path(context: FlowContext) -> None:
    """Copy the full path of the tree's folder, or of the marked entries, or of this one."""
    selection, root = context.selection, context.broker.view.root
    if context.panes.pane is context.panes.tree_pane:
        names = [selection.folder or ""]
    else:
        names = [selection.path] if selection.in_entry_pane else selection.paths or [""]
    paths = [escape_controls(str(root / name)) for name in names]
    context.app.copy("\n".join(paths))
    what = (
        f"the path of {(root / names[0]).name}" if len(paths) == 1 else counted(len(paths), "path")
    )
    context.app.toast(f"Copied {what}")


def _copy_fact(context: FlowContext, doc: Document, fact: Fact) -> None:
    if fact.block.kind == "code":
        lines = code_lines(doc.lines_of(fact.block))
        text, what = "\n".join(lines), f"{counted(len(lines), 'line')} of code"
    else:
        text, what = fact.text, "the fact"
    _copy_text(context, mask_secrets(text, doc), what)


def _as_written(doc: Document, fact: Fact, marked: Sequence[Fact]) -> list[str]:
    """A fact's lines, with the blank one before it that keeps two paragraphs apart."""
    is_apart = fact is not marked[0] and not doc.lines[fact.block.start - 1].strip()
    return ["", *doc.lines_of(fact.block)] if is_apart else doc.lines_of(fact.block)


def _copy_text(context: FlowContext, text: str, what: str) -> None:
    """Controls are made visible, as on screen: pasted in a shell, they could act as keys."""
    text = escape_controls(text, keep="\n\t")
    context.app.copy(text)
    excerpt = safe_text(one_line(text))
    excerpt.truncate(_EXCERPT, overflow="ellipsis")
    message = f"Copied {what}: {excerpt.plain}"
    if not Secrets.revealed and BULLET * 4 in text:
        message += "\nA secret was copied masked. V reveals it."
    context.app.toast(message)
