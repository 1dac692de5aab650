"""Categories and entries that have outgrown their limits."""

from collections.abc import Iterator

from memtend.core.agents.clawic.axes import best_axes, listed_rows
from memtend.core.agents.clawic.counts import is_listed
from memtend.core.agents.clawic.splitting import split
from memtend.core.check import CheckContext
from memtend.core.draft import Draft
from memtend.core.finding import Choice, Finding, acting, no_change, reasons
from memtend.core.layouts.parts.inbox import INBOX_FOLDER
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.names import counted, folder_of, is_within, without_suffix
from memtend.core.text.ref import entry_ref
from memtend.core.view import View

_WORTH_MOVING = 10  # Lines of History.
_NO_AXIS = (
    "No split fits: no column or heading of its index parts the entries into groups of a "
    "useful size. Add a column such as Status, or archive what is over."
)


def findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    settings, layout = view.layout.settings(view), view.layout
    sized = [(sum(len(t.rows) for t in index.tables), index) for index in live_indexes(view)]
    for rows, index in sorted(sized, key=lambda pair: -pair[0]):
        if rows > settings.index_split_at:
            yield from _split_findings(view, index, rows, settings.index_split_at)
    live = (p for p in sorted(view.cards) if is_listed(view, p) and not layout.is_archived(p))
    long = [doc for doc in view.documents(live) if len(doc.lines) > settings.entry_max_lines]
    for doc in sorted(long, key=lambda doc: -len(doc.lines)):
        if len(history := _history_lines(view, doc)) >= _WORTH_MOVING:
            path, why = doc.path, f"{counted(len(history), 'line')} move, and a link stays."
            label = f"move its History to {_history_path(path)}"
            move = Choice("m", label, acting(_move_history, path), safe=True, why=why)
            message = f"{doc.title} has {len(doc.lines):,} lines, over {settings.entry_max_lines}"
            choices, refs = (move, no_change("y", "keep it whole")), (entry_ref(path),)
            yield Finding("long-history", refs, message, choices=choices, about="size")


def live_indexes(view: View) -> Iterator[Document]:
    """Those of the categories and their sub-folders."""
    layout = view.layout
    paths = (p for p in sorted(view.cards) if "/" in p and layout.is_index(p))
    return view.documents(
        p for p in paths if not (layout.is_archived(p) or is_within(p, INBOX_FOLDER))
    )


def _split_findings(view: View, index: Document, rows: int, limit: int) -> Iterator[Finding]:
    path, choices = index.path, []
    for key, axis in zip("123", best_axes(view, listed_rows(view, index), limit), strict=False):
        why = ", ".join(f"{name}/ {len(paths)}" for name, paths in axis.groups.items())
        act = acting(split, path, axis.name)
        choices.append(Choice(key, f"split by {axis.name}", act, "consent", why=why))
    notes = reasons("" if choices else _NO_AXIS)
    message = f"{folder_of(path)}/ lists {rows:,} entries, over {limit}"
    choices.append(no_change("y", "keep it whole"))
    refs = (entry_ref(path),)
    yield Finding("crowded", refs, message, choices=tuple(choices), reasons=notes, about="size")


def _history_path(path: str) -> str:
    return f"{without_suffix(path)}-history.md"


def _pointer(view: View, path: str) -> str:
    return f"- {view.layout.links.write(view, path, _history_path(path))}"


def _history_lines(view: View, doc: Document) -> list[str]:
    section, pointer = doc.section("history"), _pointer(view, doc.path)
    lines = doc.lines[section.body : section.end] if section else []
    text = "\n".join(line for line in lines if line != pointer).strip("\n")
    return text.split("\n") if text.strip() else []


def _move_history(view: View, path: str) -> Plan:
    """Plan to move an entry's History to its own file. Nothing new is said, so its dates stay."""
    draft, doc, history_path = Draft(view), view.document(path), _history_path(path)
    section, history = doc.section("history"), _history_lines(view, doc)
    if not section or not history:
        return Plan("Its History has moved already")
    start = f"# {doc.title}: history\n\n{view.layout.links.write(view, history_path, path)}\n"
    new = view.layout.document(history_path, start.encode(errors="replace"))
    kept = view.document(history_path) if view.exists(history_path) else new
    draft.write(history_path, edits.add_to_section(kept, "History", history, top=True).data)
    end = edits.content_end(doc, section.end)
    draft.write(path, doc.spliced(section.body, end, [_pointer(view, path)]).data)
    return draft.plan(f"Move the History of {path} to {history_path}")
