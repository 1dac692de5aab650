"""What Gemini CLI 0.61 loads: GEMINI.md files with their imports, and its private index."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memtend.core.layouts.shared.agent_folders import gemini_folder
from memtend.core.layouts.shared.agent_settings import as_strings, setting
from memtend.core.layouts.shared.checkout import repository_root
from memtend.core.loading import folders, imports
from memtend.core.loading.listing import FileToList, Listing
from memtend.core.loading.loaded import RuleScope
from memtend.core.text.encoding import well_formed

_DEFAULT_NAME = "GEMINI.md"
_MOST_HOPS = 5
_MOST_NAMES = 20
# Code between runs of backticks, or else an import.
_IMPORT = re.compile(r"(`{1,9}).*?\1|(?<![^ \t\r\n])@([A-Za-z./][^ \t\r\n]*)", re.DOTALL)


def list_files(listing: Listing, folder: Path, home: Path) -> None:
    seen = set()
    for source in _find_files(listing, folder, home):
        if (real := os.path.realpath(source.path)) not in seen:
            seen.add(real)
            root = repository_root(source.path.parent)
            if source.scope == "project":
                root = folders.boundary_of(source.path.parent, home)
            _load(listing, source, root, ())


def rule_candidates(scope: RuleScope, folder: Path, home: Path) -> list[Path]:
    users, names = _file_names(Listing("gemini", False), folder, home)
    if scope == "user":
        return [gemini_folder(home) / name for name in names if name in users]
    levels = folders.folders_down(folders.boundary_of(folder, home), folder)
    return [level / name for level in levels for name in names]


def _find_files(listing: Listing, folder: Path, home: Path) -> Iterator[FileToList]:
    own, boundary = gemini_folder(home), folders.boundary_of(folder, home)
    users, names = _file_names(listing, folder, home)
    for name in names:  # A name that only the project gives must not open the user's files.
        for path in folders.existing(own, [name]):
            yield FileToList(path, "user", None if name in users else boundary)
    for level in folders.folders_down(repository_root(folder), folder):
        for path in folders.existing(level, names):
            yield FileToList(path, "project", folders.boundary_of(level, home))
    slug = setting(listing.read_settings(own / "projects.json", "user"), "projects", str(folder))
    if isinstance(slug, str):
        memory = own / "tmp" / slug / "memory"
        for path in folders.existing(memory, ["MEMORY.md"]) or folders.existing(memory, users):
            yield FileToList(path, "memory")
    for level in folders.folders_below(folder):
        for path in folders.existing(level, names):
            reason = f"When it reads a file in {level.relative_to(folder).as_posix()}/."
            yield FileToList(path, "project", boundary, "later", reason)


def _file_names(listing: Listing, folder: Path, home: Path) -> tuple[list[str], list[str]]:
    """Return the user's `context.fileName`, and the one in force. Both end with GEMINI.md."""
    user = listing.read_settings(gemini_folder(home) / "settings.json", "user")
    project = listing.read_settings(folder / ".gemini/settings.json", "project")
    users = as_strings(setting(user, "context", "fileName"))
    names = as_strings(setting(project, "context", "fileName")) or users
    names = [name for name in names[:_MOST_NAMES] if "\0" not in name]
    return [*users, _DEFAULT_NAME], [*names, _DEFAULT_NAME]


def _load(listing: Listing, source: FileToList, root: Path, chain: tuple[Path, ...]) -> str | None:
    """List a file and its imports, and return its text with theirs in place.

    `root` is the folder that imports must stay in, and `chain` has the files that led here.
    """
    doc = listing.read(source)
    if doc is None:
        return None
    at, chain = len(listing.files), (*chain, source.path)
    listing.add(source, doc, doc.text)

    def expand(found: re.Match[str]) -> str:
        written = found[2]
        if not written:
            return found[0]
        target = imports.imported(source, Path(written))._replace(boundary=root)
        if not imports.is_meant_as_import(written, target) or at >= imports.MOST_FILES:
            return found[0]
        if target.is_outside:
            listing.add_unread(target.never("It is outside the project, which Gemini refuses."))
        elif target.path in chain:
            listing.add_unread(target.never(imports.CYCLE))
        elif len(chain) > _MOST_HOPS:
            listing.skip(target, f"{target.reason} It is more than {_MOST_HOPS} hops deep.")
        elif len(listing.files) >= imports.MOST_FILES:
            if imports.TOO_MANY not in listing.files[-1].reason:
                listing.add_unread(target.never(imports.TOO_MANY))
        elif (text := _load(listing, target, root, chain)) is not None:
            start, end = f"Imported from: {written}", f"End of import from: {written}"
            return f"<!-- {start} -->\n{text}\n<!-- {end} -->"
        return found[0]

    text = _IMPORT.sub(expand, well_formed(doc.text))
    listing.files[at] = listing.files[at]._replace(text=text.strip(), is_inlined=len(chain) > 1)
    return text
