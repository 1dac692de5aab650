"""Reading the wiki's pages, and the WARM files that they are made from."""

import posixpath
import re
from collections.abc import Callable
from datetime import date
from typing import Any

from memtend.core.agents.tiered.files import WIKI, is_topic
from memtend.core.errors import Unreadable
from memtend.core.layouts.shared.tombstones import find_blocked, tombstones
from memtend.core.storage import folder
from memtend.core.text.document import Document
from memtend.core.text.frontmatter import as_text
from memtend.core.text.names import slug, stem
from memtend.core.text.secrets import find_secrets
from memtend.core.view import View

RETIRED_FOR = "retired_because_compiled"
_PAGE = re.compile(rf"{WIKI}/(?:[^/]+/)?(?:entity|keyword|topic|comparison|synthesis)-[^/]+")


def is_page(path: str) -> bool:
    return bool(_PAGE.fullmatch(path))


def pages(view: View) -> list[Document]:
    return list(view.documents(sorted(filter(is_page, view.cards))))


def topics(view: View) -> list[Document]:
    paths = (path for path, card in view.cards.items() if card.role == "entry")
    return list(view.documents(sorted(path for path in paths if is_topic(view, path))))


def entity_of(page: Document) -> str:
    return page.field("entity") or stem(page.path).partition("-")[2].replace("-", " ")


def project_of(doc: Document) -> str:
    """Its project's folder under the wiki's, if it has one."""
    if is_page(doc.path):
        return posixpath.dirname(doc.path)[len(WIKI) + 1 :]
    return slug(doc.field("project")) if doc.key_path("project") and doc.field("project") else ""


def listed(view: View, page: Document, key: str) -> dict[str, dict[str, Any]]:
    """The items of `sources` or `covered_warm`, by their paths from the root."""
    items = page.value(key)
    items = [one for one in items if isinstance(one, dict)] if isinstance(items, list) else []
    return {
        as_text(one.get("path")).removeprefix(view.layout.links.root_prefix): one for one in items
    }


def hash_of(view: View, path: str) -> str:
    card = view.card(path)
    return card.digest[:8] if card else ""


def changed_sources(view: View, page: Document) -> list[str]:
    sources = listed(view, page, "sources").items()
    return [path for path, one in sources if hash_of(view, path) != as_text(one.get("hash"))[:8]]


def modified(view: View, doc: Document) -> date:
    """The day of the file's last change, counting one that is only planned."""
    try:
        if folder.read(view.root, doc.path) == doc.data:
            return min(date.fromtimestamp((view.root / doc.path).stat().st_mtime), view.today)
    except (OSError, ValueError, OverflowError):
        pass
    return view.today


def unfit(view: View) -> Callable[[str], bool]:
    """Return a test for text that the wiki never copies: a secret, or a purged subject's name.

    The guard would refuse the copy, and with it whatever write the wiki was only following.
    """
    try:
        stones = tombstones(view)
    except Unreadable:
        stones = []
    key = view.key() if stones else None
    return lambda text: (
        any(find_secrets(text)) or bool(key and any(find_blocked(key, stones, text)))
    )
