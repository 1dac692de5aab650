"""The slug by which Claude Code names a project's folder, and the way back from it."""

import os
import re
import string
import unicodedata
from collections.abc import Iterator
from pathlib import Path

LONGEST = 200  # A longer slug is cut here, and gets a hash of the whole path.
_MOST_SEARCHED = 2000  # Folders.


def slug_of(path: Path | str) -> str:
    dashed = _dashed(path)
    return dashed if len(dashed) <= LONGEST else f"{dashed[:LONGEST]}-{_hash(path)}"


class SlugSearch:
    """Finds the folders that give slugs, since a slug cannot be reversed.

    It lists each folder once, so make a new one to see changes.
    """

    def __init__(self, top: Path) -> None:
        self._top, self._start = top, _dashed(top)
        self._listings: dict[Path, list[tuple[str, str]] | None] = {}

    def find(self, slug: str) -> Path | None:
        """Return the folder that has this slug."""
        if len(slug) <= LONGEST:
            return next((folder for folder, rest in self._ways(slug) if not rest), None)
        ends = [folder for folder, rest in self._ways(slug[:LONGEST]) if not rest]
        below = (folder for end in ends for folder in self._below(end))
        return next((folder for folder in below if slug_of(folder) == slug), None)

    def lost_name(self, slug: str) -> str:
        """Return the end of the slug, if it is certain that no folder has it any more."""
        ways = list(self._ways(slug[:LONGEST]))
        # Some builds of the agent hash in another way, so a cut slug that fits proves nothing.
        if any(not rest or self._listing(folder) is None for folder, rest in ways):
            return ""
        # The checkout `kiln` is more likely a neighbour of `kiln-shop` than the parent of `shop`.
        rests = [rest for folder, rest in ways if not os.path.lexists(folder / ".git")]
        return min(rests or [rest for _, rest in ways], key=len, default="").strip("-")

    def _ways(self, slug: str) -> Iterator[tuple[Path, str]]:
        """List the folders whose slugs this one starts with, each with what is left of it."""
        is_cut = len(slug) == LONGEST
        waiting = [(self._top, slug[len(self._start) :])] if slug.startswith(self._start) else []
        while waiting:
            folder, rest = waiting.pop()
            yield folder, rest
            for name, dashed in (self._listing(folder) or []) if rest else []:
                fits = rest.startswith(dashed) and rest[len(dashed) :][:1] in ("", "-")
                if fits or (is_cut and dashed.startswith(rest)):
                    waiting.append((folder / name, rest[len(dashed) + 1 :]))

    def _below(self, top: Path) -> Iterator[Path]:
        """List a folder and the nearest of those under it."""
        folders = [top]
        for folder in folders:
            yield folder
            if len(folders) < _MOST_SEARCHED:
                folders += [folder / name for name, _ in self._listing(folder) or []]

    def _listing(self, folder: Path) -> list[tuple[str, str]] | None:
        """List the folders in this one, longest name last. A slug is never made from a symlink."""
        if folder not in self._listings:
            try:
                with os.scandir(folder) as entries:
                    names = [one.name for one in entries if one.is_dir(follow_symlinks=False)]
                self._listings[folder] = [(name, _dashed(name)) for name in sorted(names, key=len)]
            except OSError:
                self._listings[folder] = None
        return self._listings[folder]


def _dashed(path: Path | str) -> str:
    """Put a dash for each UTF-16 unit that is no ASCII letter or digit. An emoji is two units."""
    text = unicodedata.normalize("NFC", str(path))
    return re.sub(r"[^A-Za-z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", text)


def _hash(path: Path | str) -> str:
    """Java's hash of a string, without its sign and in base 36."""
    data = unicodedata.normalize("NFC", str(path)).encode("utf-16-be", "surrogatepass")
    number = 0
    for at in range(0, len(data), 2):
        number = (number * 31 + int.from_bytes(data[at : at + 2])) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number:
        number, digit = divmod(number, 36)
        digits = (string.digits + string.ascii_lowercase)[digit] + digits
    return digits or "0"
