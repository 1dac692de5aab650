"""Copying a store to where its agent looks for it, after its project has moved."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from memtend.core.broker import Broker
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError, NotFound, Unreadable, cause
from memtend.core.layouts.shared.tombstones import is_record, tombstones, tombstones_path
from memtend.core.plan import Plan
from memtend.core.storage.spelling import real_path
from memtend.core.text import edits
from memtend.core.text.names import counted
from memtend.core.transfer.index_merge import merged_index
from memtend.core.transfer.modes import read_files, with_modes
from memtend.core.view import View

_SUFFIX = "-rehomed"


@contextmanager
def open_new_home(source: Broker, project: str) -> Iterator[Broker]:
    """Open the store that the same agent keeps for `project`.

    Its folder is made if need be, and removed again if nothing is written in it.
    """
    given = os.path.expanduser(project)
    if not os.path.isdir(given):
        raise NotFound(f"“{project}” is not a folder.", "Give the folder where the project is now.")
    root = real_path(source.layout.place_for(real_path(given), source.dirs.home))
    if root == source.root:
        raise MemtendError(f"{root} already is the store of that project.")
    if root.is_relative_to(source.root) or source.root.is_relative_to(root):
        raise MemtendError(f"The project's store would be {root}, which overlaps this one.")
    source.register()  # So that a purge in the new store looks here too.
    missing = [folder for folder in (root, *root.parents) if not os.path.lexists(folder)]
    try:
        _make_folder(root)
        with Broker.open(root, source.layout.name, dirs=source.dirs, clock=source.clock) as broker:
            yield broker
    finally:
        for folder in missing:
            with suppress(OSError):  # It is not empty.
                folder.rmdir()


def rehome(view: View, source: View) -> Plan:
    """Plan to copy the store `source` into this one. It overwrites nothing, and joins indexes."""
    draft, source = Draft(view), source.with_access("inside")
    draft.warnings.append(f"The copy goes to {view.root}. The old store stays as it is.")
    lost = source.layout.lost_project()
    if not lost:
        draft.warnings.append(f"{source.root} is not stranded, so its agent may still use it.")
    first_names = {data: path for path, data in _read_all(source, []).items()}
    source = _with_free_names(draft, source)
    files = _read_all(source, draft.warnings)
    for path, data in files.items():
        if not _is_taken(view, path):
            draft.write(path, data)
        elif path == tombstones_path(view):
            _join_tombstones(draft, source)
        elif is_record(view, path) and view.read_whole(path) != data:
            draft.warnings.append(f"Left out: {path}. The store has a log of purges of its own.")
    for path in filter(view.layout.is_index, files):
        if own := view.locate(path):
            draft.put(merged_index(draft, view.document(own), source.document(path)))
    summary = f"Rehome {counted(len(draft.changes()), 'file')} from {lost or source.root}"
    # A copy is as old as its original: the agent, and the review, go by a file's date.
    originals = tuple(
        (path, str(source.root / (path if (source.root / path).exists() else first_names[data])))
        for path, data in files.items()
        if data in first_names and not _is_taken(view, path)
    )
    plan = draft.plan(summary, bookkeeping=False)
    plan = with_modes(plan, {path: [Path(original)] for path, original in originals})
    # A secret is no reason to refuse, since the agent has had it all along. A purged name is.
    return plan._replace(preview=True, overrides=True, originals=originals)


def _join_tombstones(draft: Draft, source: View) -> None:
    """Whoever was purged from either store stays blocked."""
    path = tombstones_path(draft)
    known = {one for stone in tombstones(draft) for one in stone.prints}
    lines = source.document(path).lines
    for stone in tombstones(source):
        if stone.blocked and not known.issuperset(stone.prints):
            draft.put_bookkeeping(
                edits.append(draft.document(path), lines[stone.start : stone.end])
            )


def _make_folder(root: Path) -> None:
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MemtendError(f"Could not make {root}: {cause(error)}.") from None


def _read_all(source: View, warnings: list[str]) -> dict[str, bytes]:
    paths = [path for path in source.files() if posixpath.basename(path) != ".git"]
    return read_files(source, paths, warnings)


def _with_free_names(draft: Draft, source: View) -> View:
    """Return the source as if each file that differs from its namesake here had another name."""
    view = draft.before
    # Follow an earlier rehome first, so that what it copied is seen to be here already.
    earlier = {path: _other_name(path, 1) for path in _read_all(source, [])}
    source = _renamed(source, {old: new for old, new in earlier.items() if view.exists(new)})
    names = {}
    for path, data in _read_all(source, []).items():
        is_joined = view.layout.is_index(path) or is_record(view, path)
        if not is_joined and _is_taken(view, path) and not _holds(view, path, data):
            others = (_other_name(path, number) for number in count(1))
            names[path] = next(n for n in others if not _is_taken(view, n) and not source.exists(n))
            draft.warnings.append(f"Another {path} is there, so this one becomes {names[path]}.")
    return _renamed(source, names)


def _renamed(source: View, names: dict[str, str]) -> View:
    """Return a view in which these files have moved, and the links to them have followed."""
    draft = Draft(source)
    for old, new in names.items():
        if not source.exists(new):
            draft.move(old, new)
    source.layout.update_bookkeeping(draft)
    return source.after(Plan("", tuple(draft.changes())))


def _other_name(path: str, number: int) -> str:
    start, extension = posixpath.splitext(path)
    return f"{start}{_SUFFIX}{f'-{number}' if number > 1 else ''}{extension}"


def _is_taken(view: View, path: str) -> bool:
    return bool(view.locate(path)) or view.exists(path)


def _holds(view: View, path: str, data: bytes) -> bool:
    try:
        return view.read(view.locate(path) or path) == data
    except Unreadable:
        return False
