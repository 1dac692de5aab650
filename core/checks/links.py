"""Links that lead nowhere, or out of the store.

A layout that keeps an index checks the links of that index itself.
"""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from memtend.core.check import CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding, Severity
from memtend.core.layouts.shared.anchors import anchor_of, has_anchor
from memtend.core.text.document import Document
from memtend.core.text.link_edits import unlinked
from memtend.core.text.links import Link, unescaped
from memtend.core.text.names import fold, folder_of, is_markdown, stem
from memtend.core.text.ref import at_place
from memtend.core.view import View

_PLACEHOLDER = re.compile(r"[{}<>*…]|\.\.\.")


def link_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    names = cache(lambda: {fold(posixpath.basename(path)) for path in view.files()})
    style = view.layout.links
    kinds = {kind for kind in style.kinds if not (kind == "wiki" and style.dead_allowed)}
    paths = [
        path
        for path, card in view.cards.items()
        if not (style.checks_own_index and card.role == "index")
    ]
    for doc in view.documents(view.with_unresolved_links(paths, kinds)):
        for link in doc.links:
            if _should_resolve(view, doc, link) and not _target_exists(view, doc, link, names):
                yield _finding(view, doc, link)
    for doc in view.documents(view.with_anchors()):
        yield from _anchor_findings(view, doc)


def _anchor_findings(view: View, doc: Document) -> Iterator[Finding]:
    for link, path in view.links(doc):
        anchor = anchor_of(doc, link) if link.form != "reference" else ""
        target = view.optional_document(path) if anchor else None
        if target and not has_anchor(target, anchor):
            message = f"The link to {target.path} names a part, “{anchor}”, that is not there."
            yield Finding("dead-link", at_place(doc.path, link.row + 1), message, "warning")


def _should_resolve(view: View, doc: Document, link: Link) -> bool:
    """Whether the link is expected to lead to a file.

    A guess, a placeholder in a template and a link to a note that is yet to be written are not.
    """
    if link.kind not in view.layout.links.kinds or _PLACEHOLDER.search(link.target):
        return False
    if link.form == "reference":  # Its definition is checked.
        return False
    if link.kind == "wiki":
        return not view.layout.links.dead_allowed
    return not doc.lines[link.row][slice(*link.span)].rstrip("`").endswith("?")


def _target_exists(view: View, doc: Document, link: Link, names: Callable[[], set[str]]) -> bool:
    if view.resolve(doc.path, link.kind, link.target):
        return True
    target = unescaped(link.target)
    if link.kind == "wiki":  # An attachment is found by its name, in any folder.
        return fold(posixpath.basename(target)) in names()
    if view.is_vault and fold(target) in names():
        return True
    paths = (posixpath.join(base, target.lstrip("/")) for base in (folder_of(doc.path), ""))
    return any(view.exists(path) for path in map(posixpath.normpath, paths) if path[:2] != "..")


def _is_outside(view: View, doc: Document, target: str) -> bool:
    if target.startswith("/"):  # From the store's root, or else from the disk's.
        top, slash, _ = target[1:].partition("/")
        return bool(slash) and not view.exists(top)
    path = posixpath.normpath(posixpath.join(folder_of(doc.path), target))
    return target.startswith("~") or path.partition("/")[0] == ".."


def _finding(view: View, doc: Document, link: Link) -> Finding:
    path, line, target = doc.path, link.row + 1, unescaped(link.target)
    if _is_outside(view, doc, target):
        message = f"The link to {target} leaves the store, and is not followed."
        return Finding("outside-link", at_place(path, line), message)
    # A target that is not a note is often a file of the project that the store is about.
    is_note = link.kind != "markdown" or is_markdown(target)
    may_be_dead = link.kind == "mem" and view.layout.links.dead_allowed
    severity: Severity = "warning" if is_note and not may_be_dead else "info"
    work = partial(_unlink, path=path, target=link.target)
    unlink = repair_choice(
        "make it plain words", f"Take a dead link out of {path}", work, safe=False
    )
    message = f"The link to {target} leads to no file."
    return Finding("dead-link", at_place(path, line), message, severity, choices=(unlink,))


def _unlink(draft: Draft, path: str, target: str) -> None:
    doc = draft.document(path)
    dead = [link for link, found in draft.links(doc) if link.target == target and not found]
    draft.put_bookkeeping(unlinked(doc, [(link, stem(target.rstrip("/"))) for link in dead]))
