"""What Gemini CLI 0.72 loads: GEMINI.md files with their imports, and its private index."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memtend.core.agents.agent import Rules
from memtend.core.agents.gemini import own_folder
from memtend.core.agents.gemini.settings import Settings, read_settings
from memtend.core.layouts.shared.agent_settings import setting
from memtend.core.layouts.shared.checkout import repository_root
from memtend.core.loading import folders, imports
from memtend.core.loading.listing import FileToList, Listing
from memtend.core.loading.loaded import RuleScope
from memtend.core.text.encoding import well_formed

_MOST_HOPS = 5
# Code between runs of backticks, or else an import.
_IMPORT = re.compile(r"(`{1,9}).*?\1|(?<![^ \t\r\n])@([A-Za-z./][^ \t\r\n]*)", re.DOTALL)


def list_files(listing: Listing, folder: Path, home: Path) -> None:
    seen, settings = set(), read_settings(listing, folder, home)
    for source in _find_files(listing, folder, home, settings):
        if (real := os.path.realpath(source.path)) in seen:
            continue
        seen.add(real)
        if source.scope == "project" and not settings.is_trusted:
            listing.skip(source, "Gemini CLI is told not to trust this folder.")
            continue
        root = repository_root(source.path.parent, settings.markers)
        if source.scope == "project" and not root.is_relative_to(source.boundary or root):
            root = source.boundary or root
        _load(listing, source, root, ())


def rule_candidates(scope: RuleScope, folder: Path, home: Path) -> list[Path]:
    settings = read_settings(Listing("gemini", False), folder, home)
    users, names = settings.users_names, settings.names
    if scope == "user":
        return [own_folder(home) / name for name in names if name in users]
    levels = folders.folders_down(folders.boundary_of(folder, home), folder)
    return [level / name for level in levels for name in names]


def _find_files(
    listing: Listing, folder: Path, home: Path, settings: Settings
) -> Iterator[FileToList]:
    own, boundary = own_folder(home), folders.boundary_of(folder, home)
    users, names = settings.users_names, settings.names
    for name in names:  # A name that only the project gives must not open the user's files.
        for path in folders.existing(own, [name]):
            yield FileToList(path, "user", None if name in users else boundary)
    starts = {folder: True} | settings.other_folders
    sources = []
    for start, is_users_choice in starts.items():
        for level in folders.folders_down(repository_root(start, settings.markers), start):
            limit = folders.boundary_of(level, home) if is_users_choice else boundary
            sources += [FileToList(p, "project", limit) for p in folders.existing(level, names)]
    yield from sorted(sources, key=lambda source: str(source.path))
    slug = setting(listing.read_settings(own / "projects.json", "user"), "projects", str(folder))
    if isinstance(slug, str):
        memory = own / "tmp" / slug / "memory"
        for path in folders.existing(memory, ["MEMORY.md"]) or folders.existing(memory, users):
            yield FileToList(path, "memory")
    for level in listing.folders_below(folder, names):
        for path in folders.existing(level, names):
            reason = f"When it reads a file in {level.relative_to(folder).as_posix()}/."
            yield FileToList(path, "project", boundary, "later", reason)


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


RULES = Rules(list_files, rule_candidates)
