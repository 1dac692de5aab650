"""The one-way copy of an agent's built-in memory into sync/."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from memtend.core.check import CheckContext
from memtend.core.discovery import discover
from memtend.core.draft import Draft, combine
from memtend.core.errors import MemtendError, NotFound
from memtend.core.finding import Choice, Finding, no_change
from memtend.core.layouts.base import Layout
from memtend.core.plan import Plan
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.home_paths import expand_home
from memtend.core.text import edits
from memtend.core.text.names import counted
from memtend.core.text.ref import at_place
from memtend.core.text.tables import new_row, new_table, with_cell
from memtend.core.transfer.copying import Copier
from memtend.core.transfer.source import Source, overlap, read_source
from memtend.core.view import View

FOLDER, INDEX = "sync", "sync/INDEX.md"
_BUILT_IN = ("claude", "openclaw")
_COLUMNS = ("What", "Source", "Last Sync", "File")


def why_no_sync(layout: Layout) -> str | None:
    fits = layout.holds(INDEX) and layout.is_index(INDEX)
    return None if fits else f"A {layout.name} store has no place for sync/. Import instead."


def discovered(view: View, folder: Path, dirs: AppDirs) -> list[Path]:
    found = (store.root for store in discover(folder, dirs) if store.layout in _BUILT_IN)
    return [root for root in found if not overlap(root, view.root)]


def indexed(view: View, dirs: AppDirs) -> list[Path]:
    """The sources that sync/INDEX.md names, and that are on this machine."""
    index = view.optional_document(INDEX)
    if index is None:
        return []
    cells = [
        table.values(index.lines[row]).get("Source", "")
        for table in index.tables
        for row in table.rows
    ]
    roots = (expand_home(cell, dirs.home) for cell in cells)
    return [root for root in dict.fromkeys(roots) if root.is_absolute() and root.is_dir()]


def known(view: View, dirs: AppDirs) -> list[Path]:
    return list(dict.fromkeys([*indexed(view, dirs), *discovered(view, view.root, dirs)]))


def sources(view: View, folder: Path, dirs: AppDirs) -> list[Path]:
    if found := discovered(view, folder, dirs) or indexed(view, dirs):
        return found
    raise NotFound("No agent's built-in memory was found.", "Give its folder.")


def sync(view: View, roots: Sequence[str | Path], dirs: AppDirs, override: bool = False) -> Plan:
    if why := why_no_sync(view.layout):
        raise MemtendError(why)
    actions = [partial(_sync_source, root=root, dirs=dirs, override=override) for root in roots]
    return combine(view, f"Sync {counted(len(roots), 'built-in store')}", actions)


def sync_findings(context: CheckContext) -> Iterator[Finding]:
    """One for each source that has changed, if `sync_from_builtin` is on."""
    view, dirs = context.view, context.dirs
    if dirs is None or not view.layout.settings(view).sync_from_builtin:
        return
    for root in known(view, dirs):
        source = read_source(root, view)
        copier = Copier(view, source, "synced")
        due = [n for n in source.notes.values() if not copier.has(n) and not copier.refusal(n)]
        if due:
            yield _finding(source, dirs, len(due), "".join(note.version for note in due))


def _finding(source: Source, dirs: AppDirs, count: int, versions: str) -> Finding:
    copy = Choice("c", "copy them in", lambda view, _: sync(view, [source.root], dirs), "consent")
    message = f"{dirs.abbreviate(source.root)} has {counted(count, 'new or changed file')}."
    choices = copy, no_change("y", "leave it until it changes again")
    return Finding(
        "sync-due", at_place(INDEX), message, choices=choices, about=source.id + versions
    )


def _sync_source(view: View, root: str | Path, dirs: AppDirs, override: bool) -> Plan:
    source = read_source(root, view)
    copier = Copier(view, source, "synced", override)
    draft, left_out = copier.draft, [*source.unread]
    for origin, note in source.notes.items():
        if copier.has(note):
            continue
        if refusal := copier.refusal(note):
            left_out.append(refusal)
        elif origin in copier.copies:
            copier.replace(note, copier.copies[origin])
        else:
            copier.create(note, [FOLDER])
    copier.mend_links({})
    draft.layout.update_bookkeeping(draft)
    name = dirs.abbreviate(source.root)
    for path in copier.written.values():
        _record_in_index(draft, path, name)
    gone = (path for origin, path in copier.copies.items() if not (source.root / origin).exists())
    draft.warnings += [f"Left out: {why}" for why in left_out]
    draft.warnings += [f"{path} stays, though its original has gone." for path in gone]
    plan = draft.plan(
        f"Sync {counted(len(copier.written), 'file')} into {FOLDER}/", bookkeeping=False
    )
    return plan._replace(preview=bool(plan.changes))


def _record_in_index(draft: Draft, path: str, source: str) -> None:
    """Record in the index where a copy is from, and when. Add its row if bookkeeping did not."""
    index = draft.layout.document(INDEX, draft.read(INDEX) or b"# Sync\n")
    table = next((t for t in index.tables if t.column("last sync") is not None), None)
    if table is None:
        index = edits.append(index, new_table(_COLUMNS))
        table = next(t for t in index.tables if t.column("last sync") is not None)
    values = {"source": source, "last sync": str(draft.today)}
    own = (k.row for k in index.links if draft.resolve(INDEX, k.kind, k.target) == path)
    row = next((row for row in own if row in table.rows), None)
    if row is None:
        values |= {"what": draft.document(path).title, "file": path.removeprefix(f"{FOLDER}/")}
        line = new_row([values.get(name.lower(), "") for name in table.columns])
        draft.put_bookkeeping(index.spliced(table.end, table.end, [line]))
        return
    line = index.lines[row]
    for column, name in enumerate(table.columns):
        line = with_cell(line, column, values[name.lower()]) if name.lower() in values else line
    draft.put_bookkeeping(index.spliced(row, row + 1, [line]))
