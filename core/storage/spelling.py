"""One spelling for each path: the disk's.

The usual disks of macOS and Windows open `Notes` when asked for `notes`. A path is our key for a
file and for a store, so two spellings of it would count as two.
"""

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path

from memtend.core.plan import Change
from memtend.core.text.names import caseless, same_name

SEPARATOR = os.sep


class Speller:
    """Spells paths under `root`. It lists each folder once, so make a new one after a write.

    The paths in `scope` keep the layout's spelling, as they do in a sweep.
    """

    def __init__(self, root: Path, scope: Sequence[str] = ()) -> None:
        self._root = root
        self._scope = [part.split("/") for part in scope if part]
        self._listings: dict[Path, tuple[set[str], dict[str, str]]] = {}

    def spell(self, path: str) -> str:
        """Spell as much of a path as exists. On a disk that tells case, nothing changes."""
        if os.path.isabs(path):
            return path
        names = path.split("/")
        spelled = next((list(part) for part in self._scope if self._opens(names, part)), [])
        for name in names[len(spelled) :]:
            spelled.append(self.name_in(self._root.joinpath(*spelled), name))
        return "/".join(spelled)

    def spell_folder(self, path: str) -> str:
        """Spell the folder of a file that is to get this very name."""
        folder, name = posixpath.split(path)
        return posixpath.join(self.spell(folder), name) if folder else path

    def spell_change(self, change: Change) -> Change:
        if change.source:
            path, source = self.spell_folder(change.path), self.spell(change.source)
            return change._replace(path=path, source=source)
        return change._replace(path=self.spell(change.path))

    def name_in(self, folder: Path, name: str) -> str:
        """Return the name that a folder lists for the file which `name` opens."""
        if not os.path.lexists(folder / name):
            return name
        other = name.swapcase()
        if name.isascii() and (other == name or not os.path.lexists(folder / other)):
            return name  # It has no other spelling here, so a large folder need not be listed.
        if folder not in self._listings:
            try:
                listed = os.listdir(folder)
            except OSError:  # A folder may let us through and not let us list it.
                listed = []
            self._listings[folder] = set(listed), {caseless(one): one for one in listed}
        exact, by_letters = self._listings[folder]
        return name if name in exact else by_letters.get(caseless(name), name)

    def _opens(self, names: list[str], part: list[str]) -> bool:
        given, wanted = "/".join(names[: len(part)]), "/".join(part)
        if given == wanted or not same_name(given, wanted):
            return given == wanted
        return spelled(self._root / given) == spelled(self._root / wanted)


def spelled(path: Path) -> Path:
    """Spell an absolute path, without following its symlinks."""
    found = Path(path.anchor)
    speller = Speller(found)
    for name in path.parts[1:] if path.anchor else path.parts:
        found /= speller.name_in(found, name)
    return found


def real_path(path: str | Path) -> Path:
    """Return the one path of a file or folder: absolute, with no symlink, as the disk spells it."""
    return spelled(Path(os.path.realpath(path)))


def with_slashes(typed: str) -> str:
    r"""Write a typed path as we do. Only on Windows is `people\ada.md` a path with a folder."""
    return typed.replace(SEPARATOR, "/")
