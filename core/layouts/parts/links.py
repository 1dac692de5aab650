"""Which links a layout reads, and how it writes a new one."""

from collections.abc import Callable
from typing import NamedTuple

from memtend.core.layouts.shared.relink import target_for
from memtend.core.text.link_edits import as_label
from memtend.core.text.links import LinkKind
from memtend.core.view import View


def link_like_others(view: View, source: str, path: str) -> str:
    """Write the kind of link that the file or its store already uses."""
    kinds = {link.kind for doc in view.documents([source]) for link in doc.links}
    if "mem" in kinds or ".serena" in view.root.parts:
        return f"`mem:{target_for(view, source, 'mem', path)}`"
    if "wiki" in kinds or view.is_vault:
        return wikilink(view, source, path)
    label = as_label(view.document(path).title)
    return f"[{label}]({target_for(view, source, 'markdown', path)})"


def wikilink(view: View, source: str, path: str) -> str:
    return f"[[{target_for(view, source, 'wiki', path)}]]"


def arrow_link(view: View, source: str, path: str) -> str:
    return f"→ {view.layout.links.root_prefix}{target_for(view, source, 'arrow', path)}"


class LinkStyle(NamedTuple):
    # Takes a view, the file that will hold the link, and the file that it leads to.
    write: Callable[[View, str, str], str] = link_like_others
    kinds: tuple[LinkKind, ...] = ("wiki", "markdown", "mem")  # These are links even when dead.
    dead_allowed: bool = True  # A link may name a note that is yet to be written.
    root_prefix: str = ""  # What may stand before a path from the root, such as `memory/`.
    names_in_index: bool = True  # In an index, a name in backticks stands for that entry.
    by_title: bool = False  # A wikilink names a page by its title, and not by its file.
    checks_own_index: bool = False  # The layout's checks report the dead links of its indexes.
