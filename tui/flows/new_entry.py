"""The form for a new entry, with the fields that its layout wants."""

from collections.abc import Awaitable, Callable, Mapping, Sequence

from memtend.core.errors import MemtendError, NameTaken
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.plan import Plan
from memtend.core.text.frontmatter import as_list
from memtend.core.text.names import folder_of, one_line
from memtend.tui.diffs import Line, text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import ask_form, ask_text
from memtend.tui.panes.places import folder_sizes
from memtend.tui.screens.form import Field

_MOST_NAMED = 5


async def ask_new_entry(
    context: FlowContext,
    attempt: Callable[[NewEntry, str], Awaitable[Plan | None]],
    *,
    about: Sequence[Line] = (),
    title: str = "",
    folder: str = "",
    name_only: bool = False,
) -> Plan | None:
    """Ask for a new entry, and attempt it with the word that tells it from a namesake, if any.

    `name_only` asks for no more than title and folder, where the content comes from elsewhere.
    """

    async def submit(title: str, values: Mapping[str, str]) -> Plan | None:
        if not title.strip():
            raise MemtendError("Give it a title.")
        entry = NewEntry(
            title,
            folder=values.get("folder", "").strip(),
            type=one_line(values.get("type", "")),
            description=one_line(values.get("description", "")),
            tags=tuple(as_list(values.get("tags", ""))),
            body=values.get("body", ""),
        )
        try:
            return await attempt(entry, "")
        except NameTaken as taken:
            why = text_lines(
                f"{taken.message} Give a word that tells them apart: a role, a firm, a place."
            )
            return await ask_text(
                context, "Which one?", lambda word: attempt(entry, word), about=why
            )

    fields = [Field("title", "Title", "Title of the new entry"), *_folder_field(context, folder)]
    if not name_only:
        fields += _content_fields(context)
    return await ask_form(context, "New entry", submit, fields, title, about=about, verb="create")


def _content_fields(context: FlowContext) -> list[Field]:
    layout = context.broker.layout
    types = layout.entry_types(context.broker.view)
    fields = [
        Field("description", "Description", "One line that says when it matters"),
        Field("type", "Type", ", ".join(types[:_MOST_NAMED]) or "Optional", choices=types),
        Field("tags", layout.fields.tags.capitalize(), "Optional, with commas between"),
    ]
    wanted = [field for field in fields if field.name in layout.entry_fields]
    return [*wanted, Field("body", "Text", "What to remember")]


def _folder_field(context: FlowContext, likeliest: str) -> list[Field]:
    """The field for the folder, unless every entry lies at the top."""
    layout, selection = context.broker.layout, context.selection
    folders = [
        name
        for name in sorted(folder_sizes(context.broker.view.entries()), key=str.lower)
        if not layout.is_archived(f"{name}/")
    ]
    if not folders and layout.files.entries_at_root and not selection.folder:
        return []
    usual = folder_of(selection.path) if selection.folder is None else selection.folder
    usual = likeliest or usual
    if layout.is_archived(f"{usual}/"):
        usual = ""
    hint = "The top folder" if layout.files.entries_at_root else "The usual one for its type"
    return [Field("folder", "Folder", hint, usual, [*folders, ""])]
