"""Clawic Memory: dated and sourced facts, arrow links, and an INDEX.md table in every folder."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtend.core.errors import MemtendError, Unreadable
from memtend.core.finding import Finding
from memtend.core.layouts.base import RECORDS, Layout, NewEntry, has_file
from memtend.core.layouts.shared.settings import READERS, Settings, read_settings
from memtend.core.storage.folder import read
from memtend.core.text.document import Dialect, Document
from memtend.core.text.names import slug
from memtend.core.text.problem import Problem
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.draft import Draft

_SIGNS = r"^\W{0,2}keywords\W{0,3}:|^\|\s*category\s*\|\s*items\s*\|"
_FOLDER_OF_TYPE = {"person": "people", "org": "orgs", "knowledge": "knowledge"}


class Clawic(Layout):
    name = "clawic"
    records = RECORDS
    episodes = "episodes"
    index_names = ("INDEX.md",)
    checks_indexes = True
    link_kinds = ("wiki", "markdown", "arrow", "cell")
    dated = labelled = leaves_pointer = True
    tags_field = "keywords"
    dead_links_allowed = False

    @classmethod
    def find_root(cls, folder: Path) -> Path | None:
        if not has_file(folder, "INDEX.md"):
            return None
        while not has_file(folder, "config.yaml") and has_file(folder.parent, "INDEX.md"):
            if folder == folder.parent:
                break
            folder = folder.parent
        config = has_file(folder, "config.yaml")
        if config and has_file(folder, "INDEX.md") == folder / "INDEX.md":
            return folder
        samples = [*islice(folder.glob("*.[mM][dD]"), 5), *islice(folder.glob("*/*.[mM][dD]"), 30)]
        signs = _SIGNS + "".join(f"|^{key}:" for key in READERS)
        return folder if any(_shows(file, signs) for file in [config, *samples] if file) else None

    def is_index(self, path: str) -> bool:
        return posixpath.basename(path).lower() == "index.md"

    def document(self, path: str, data: bytes) -> Document:
        return Document(path, data, Dialect(history_is_past=True, listing=self.is_index(path)))

    def settings(self, view: View) -> Settings:
        for file in ("config.yaml", "config.yml", "config.md"):
            try:
                if (data := view.read(file)) is not None:
                    return read_settings(file, data)
            except Unreadable as error:
                return Settings(file=file, problems=(Problem("config", 1, error.message),))
        return Settings()

    def findings(self, view: View) -> Iterable[Finding]:
        from memtend.core.layouts.clawic import checks

        return checks.findings(view)

    def lifecycle(self, view: View, uses: Mapping[str, Sequence[str]]) -> Iterable[Finding]:
        from memtend.core.layouts.clawic import lifecycle

        return lifecycle.findings(view)

    def growth(self, view: View) -> Iterable[Finding]:
        from memtend.core.layouts.clawic import growth

        return growth.findings(view)

    def entry_path(self, view: View, entry: NewEntry) -> str:
        """Only the index and the config belong at the root, so an entry needs a category."""
        kind = slug(entry.type) if entry.type else "notes"
        default = _FOLDER_OF_TYPE.get(kind, kind if kind.endswith("s") else f"{kind}s")
        folder = entry.folder or (kind if view.exists(kind) else default)
        return super().entry_path(view, entry._replace(folder=folder))

    def external_file(self, text: str) -> Path | None:
        from memtend.core.layouts.clawic import sibling_stores

        return sibling_stores.external_file(self.root, text)

    def restored_path(self, view: View, path: str) -> str:
        restored = super().restored_path(view, path)
        if "/" not in restored:
            raise MemtendError(f"{path} has no category to go back to.", "Move it to one.")
        return restored

    def starter(self, view: View) -> dict[str, str]:
        defaults = Settings()._asdict()
        values = [f"{key}: {str(defaults[key]).lower().replace('()', '[]')}\n" for key in READERS]
        return {
            "config.yaml": "".join([f"created: {view.today}\n", *values]),
            "INDEX.md": "# Memory\n\n| Category | Items | Updated | Index |\n|---|---|---|---|\n",
        }

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        fields = {"keywords": list(entry.tags) or [entry.title], "updated": str(view.today)}
        return {**fields, "type": entry.type, "description": entry.description}

    def link(self, view: View, source: str, path: str) -> str:
        from memtend.core.layouts.shared.relink import target_for

        return f"→ {target_for(view, source, 'arrow', path)}"

    def update_bookkeeping(self, draft: "Draft") -> None:
        from memtend.core.layouts.clawic import bookkeeping

        bookkeeping.update(draft)

    def update_counts(self, draft: "Draft") -> None:
        from memtend.core.layouts.clawic import counts

        counts.update(draft, dates=False)


def _shows(file: Path, signs: str) -> bool:
    try:
        doc = Document(file.name, read(file.parent, file.name) or b"")
    except Unreadable:
        return False
    body = doc.lines[doc.front.end :]  # Other tools have `keywords:` in frontmatter.
    return any(re.match(signs, line, re.IGNORECASE) for line in body)
