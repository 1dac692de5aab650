"""Rewriting links, so that they lead where they led when files or text move."""

import posixpath
import re
from collections.abc import Callable, Mapping

from memtend.core.text.diff import Hunk
from memtend.core.text.document import Document
from memtend.core.text.link_edits import escape_target, retarget, unlinked
from memtend.core.text.links import Link, LinkKind, unescaped
from memtend.core.text.names import (
    folder_of,
    is_markdown,
    name_key,
    same_name,
    stem,
    without_suffix,
)
from memtend.core.text.row_edits import without_rows
from memtend.core.view import View


def target_for(view: View, source: str, kind: LinkKind, path: str, like: str = "") -> str:
    """Write the target of a new link from `source` to `path`, in the manner of `like`."""
    return escape_target(kind, name_for(view, source, kind, path, like))


def name_for(view: View, source: str, kind: LinkKind, path: str, like: str = "") -> str:
    """Return the name or path by which a link of this kind finds `path`. It is not escaped."""
    if kind == "wiki" and like.startswith("memory://"):
        doc = view.optional_document(path)
        permalink = doc.field("permalink") if doc else ""
        return f"memory://{permalink or without_suffix(path)}"
    if kind in ("wiki", "name"):
        return _wiki_name(view, source, kind, path, like)
    if kind in ("mem", "bare-mem"):
        return path if is_markdown(like) else without_suffix(path)
    if kind in ("arrow", "card"):
        return path
    if like.startswith("/"):
        return f"/{path}"
    relative = _relative_path(source, path)
    keeps_dot = like.startswith("./") and not relative.startswith("../")
    return f"./{relative}" if keeps_dot else relative


def relinked(
    doc: Document,
    origin: str,
    then: View,
    now: View,
    successors: Mapping[str, str],
    only: Callable[[Link], bool] = lambda link: True,
) -> Document:
    """Rewrite the links of `doc`, written at `origin` in the store `then`, to be right in `now`.

    `successors` says which file has taken the place of another. Raises MemtendError if a link
    cannot hold its new target.
    """
    names = []
    for link in filter(only, doc.links):
        old = then.resolve(origin, link.kind, link.target)
        wanted = successors.get(old, old) if old else None
        name = unescaped(link.target)
        if old is None or wanted is None:
            name = _rebased(link, origin, doc.path, then)
        elif link.kind == "name" and now.card(wanted) and name == _relative_path(origin, old):
            name = _relative_path(doc.path, wanted)  # The agent takes `kiln.md` for a path.
        elif now.card(wanted):
            leads_there = now.resolve(doc.path, link.kind, link.target) == wanted
            was_relative = _is_relative(link, origin, then)
            # We might still find the file by a title, or from the root, but its agent would not.
            only_for_us = _file_name_changes(link, then, old, now, wanted) or (
                was_relative and not _is_relative(link, doc.path, now)
            )
            # A path in the old case would be dead on a disk that tells case.
            is_respelled = link.kind != "wiki" and old != wanted and same_name(old, wanted)
            # The shortest path stays so, though `../memory/a.md` would do from within `memory/`.
            was_shortest = was_relative and name == _relative_path(origin, old)
            if only_for_us or is_respelled or was_shortest or not leads_there:
                name = _new_name(now, doc.path, link, wanted, was_relative)
        if name != unescaped(link.target):
            names.append((link, name))
    return _with_definitions(retarget(doc, names), names)


def _with_definitions(doc: Document, renamed: list[tuple[Link, str]]) -> Document:
    """Foam defines each `[[kiln]]` as `[kiln]: kiln.md`, for other readers. The label follows."""
    names = {link.target: name for link, name in renamed if link.kind == "wiki"}
    used = {link.target for link in doc.links if link.form == "reference"} if names else set()
    changes = []
    for link in doc.links if names else ():
        page = re.split(r"[#|]", link.label)[0]
        if link.form == "definition" and page in names:
            old = doc.lines[link.row]
            new = old.replace(f"[{page}", f"[{names[page]}", 1)
            changes.append(
                Hunk(link.row, link.row + 1, (old, new) if link.target in used else (new,))
            )
    return doc.edited(changes) if changes else doc


def without_links(
    doc: Document, is_gone: Callable[[Link], bool], words_for: Callable[[Link], str]
) -> Document:
    """Take out the links that are gone: an index row goes whole, and any other becomes words."""
    if doc.dialect.listing:
        doc = without_rows(doc, is_gone)
    return unlinked(doc, [(link, words_for(link)) for link in doc.links if is_gone(link)])


def without_dead_rows(index: Document, target: str) -> Document:
    """Take out of an index the links to a file that is not there."""
    return without_links(index, lambda link: link.target == target, lambda link: stem(target))


def _wiki_name(view: View, source: str, kind: LinkKind, path: str, like: str) -> str:
    """Return the shortest name that leads to the file."""
    whole = path if is_markdown(like) else without_suffix(path)
    names = [whole, _relative_path(source, whole), f"/{whole}"]
    if "/" not in like:
        names.insert(0, posixpath.basename(whole))
    card = view.card(path)
    if card and view.layout.links.by_title:
        names.insert(0, card.title)
    return next((name for name in names if view.resolve(source, kind, name) == path), whole)


def _new_name(view: View, source: str, link: Link, path: str, was_relative: bool) -> str:
    """Name the file as the link did. In a vault, that may be by its name alone."""
    name = posixpath.basename(path)
    was_short = link.kind == "markdown" and not was_relative and "/" not in link.target
    if was_short and view.is_vault and view.resolve(source, "markdown", name) == path:
        return name
    return name_for(view, source, link.kind, path, link.target)


def _file_name_changes(link: Link, then: View, old: str, now: View, new: str) -> bool:
    """Tell whether a wikilink spells the name of a file, in any way, and that name changes."""
    if link.kind != "wiki" or link.target.startswith("memory://"):
        return False
    before, after = _page_name(then, old), _page_name(now, new)
    return before != after and link.key == name_key(before)


def _page_name(view: View, path: str) -> str:
    card = view.card(path)
    return card.title if card and view.layout.links.by_title else stem(path)


def _is_relative(link: Link, source: str, view: View) -> bool:
    """Tell whether a markdown link or an import resolves from its own folder.

    We also try it from the root, but other readers do not.
    """
    rooted = f"/{folder_of(source).replace('%', '%25')}/{link.target}"
    return link.kind in ("markdown", "import") and view.resolve("", link.kind, rooted) is not None


def _relative_path(source: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder_of(source)}")


def _rebased(link: Link, origin: str, path: str, view: View) -> str:
    """Return the path to an image or a file outside the store, as seen from the new folder."""
    name, old_folder = unescaped(link.target), folder_of(origin)
    is_relative = link.kind in ("markdown", "import") and name[:1] not in "/~"
    if not is_relative or old_folder == folder_of(path):
        return name
    if not view.exists(posixpath.normpath(posixpath.join(old_folder, name))):
        return name
    root = posixpath.join("/", view.root.as_posix())
    target = posixpath.join(root, old_folder, name)
    return posixpath.relpath(target, posixpath.join(root, folder_of(path)))
