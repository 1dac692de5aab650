"""The links of a MEMORY.md that lead to no entry, and their repair."""

from collections.abc import Iterator
from functools import partial

from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding
from memtend.core.layouts.shared.listed_entries import is_listable, read_index
from memtend.core.layouts.shared.relink import name_for, without_dead_rows
from memtend.core.text.document import Document
from memtend.core.text.link_edits import retarget
from memtend.core.text.links import Link, unescaped
from memtend.core.text.names import is_markdown, stem
from memtend.core.text.ref import at_place
from memtend.core.view import View


def dead_row_findings(view: View, index: Document) -> Iterator[Finding]:
    for link in _dead_links(view, index):
        moved = view.resolve(index.path, "wiki", stem(link.target))
        moved = moved if moved and is_listable(view, moved) else None
        label = f"Point it at {moved}" if moved else "Remove it"
        work = partial(_mend_dead_row, target=link.target, moved=moved)
        choice = repair_choice(label, f"Mend a row of {index.path}", work, safe=False)
        message = f"It lists {link.target}, which is not there."
        yield Finding(
            "dead-row", at_place(index.path, link.row + 1), message, "error", choices=(choice,)
        )


def _dead_links(view: View, index: Document) -> list[Link]:
    """Find links to memories that are not there. Those out of the store are not ours to judge."""
    return [
        link
        for link, path in view.links(index)
        if not path
        and link.form != "reference"  # Its definition is reported.
        and (link.kind == "wiki" or is_markdown(link.target))
        and not link.target.startswith(("../", "/", "~"))
        and not view.exists(unescaped(link.target))
    ]


def _mend_dead_row(draft: Draft, target: str, moved: str | None) -> None:
    index = read_index(draft)
    dead = [link for link in _dead_links(draft, index) if link.target == target] if index else []
    if index and dead and moved:
        names = [(link, name_for(draft, index.path, link.kind, moved)) for link in dead]
        draft.put_bookkeeping(retarget(index, names))
    elif index and dead:
        draft.put_bookkeeping(without_dead_rows(index, target))
