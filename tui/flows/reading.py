"""The keys for getting about an entry: its outline, and its folded fields."""

from memtend.tui.flows.context import FlowContext
from memtend.tui.markdown import inline
from memtend.tui.masking import mask_secrets
from memtend.tui.screens.lists import Option, Picker


async def outline(context: FlowContext) -> None:
    entry = context.panes.entry
    doc = entry.parts.doc if entry.parts else None
    sections = [one for one in doc.sections if one != doc.heading] if doc else []
    if not (doc and sections):
        context.app.toast("This entry has no headings to jump to.", "warning")
        return
    top = min(section.level for section in sections)
    options = []
    for section in sections:
        title = inline(mask_secrets(section.title, doc)).plain
        options.append(Option(section.start, "  " * (section.level - top) + title))
    row = await context.app.ask(Picker(f"Outline of {doc.title}", options))
    if row is not None and entry.path == doc.path:
        context.panes.activate(entry)
        entry.go_to_heading(row)


async def toggle_fields(context: FlowContext) -> None:
    entry = context.panes.entry
    entry.shows_all_fields = not entry.shows_all_fields
    context.panes.show_entry()
    entry.changed(from_top=True)
