"""The cache of vectors: a file for each version of an entry, with no text and no path in it.

It needs nothing from the `semantic` extra, so a purge erases it even after that is uninstalled.
"""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from hashlib import blake2b
from pathlib import Path
from zlib import crc32

from memtend.core.errors import Unreadable
from memtend.core.language.analyzer import tokens
from memtend.core.layouts.base import Layout
from memtend.core.search.passages import passages
from memtend.core.storage import disk
from memtend.core.storage.catalog import Catalog, Progress
from memtend.core.text.card import digest
from memtend.core.text.document import Document

VERSION = 3  # Raise it whenever the records, or the passages that are embedded, change.
KEY_SIZE = 12
_FOLDER = "vectors"
_SUM_SIZE = 4


def key_of(text: str) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=KEY_SIZE).digest()


def scrub(catalog: Catalog, cache: Path) -> None:
    """Erase the vectors, by any model, of every version that is no longer on disk."""
    live = _names(catalog)
    for file in cache.glob(f"{_FOLDER}/*/*"):
        if file.name not in live:
            disk.remove(file)


class Vectors:
    """A file is a checksum and then a record for each passage: its key, and `size` bytes."""

    def __init__(self, catalog: Catalog, layout: Layout, cache: Path, model: str, size: int):
        self._catalog, self._layout, self._width = catalog, layout, KEY_SIZE + size
        self._folder = cache / _FOLDER / f"{model}-{VERSION}"
        self._files: dict[str, bytes] = {}
        self._checked: object = None
        self.records: dict[str, bytes] = {}  # By path, for the entries that are embedded so far.

    def update(self, embed: Callable[[str], bytes], progress: Progress | None) -> None:
        """Embed the passages that are new. If it is stopped, the next update goes on from there."""
        cards = self._catalog.cards
        if cards is self._checked:
            return
        names = _names(self._catalog)
        self._load()
        self.records = {path: self._files[n] for n, path in names.items() if n in self._files}
        pending = [path for name, path in names.items() if name not in self._files]
        known = dict(self._known()) if pending else {}
        for done, path in enumerate(pending, 1):
            with contextlib.suppress(Unreadable):
                self._add(path, embed, known)
            if progress:
                progress(done, len(pending))
        for name in self._files.keys() - names.keys():
            del self._files[name]
            self._remove(name)
        for other in self._folder.parent.glob("*"):
            if other != self._folder:
                shutil.rmtree(other, ignore_errors=True)
        self._checked = cards

    def _load(self) -> None:
        for name in {file.name for file in self._folder.glob("*")} - self._files.keys():
            with contextlib.suppress(OSError):
                data = (self._folder / name).read_bytes()
                if data[:_SUM_SIZE] == _checksum(data[_SUM_SIZE:]):
                    self._files[name] = data[_SUM_SIZE:]
                else:
                    self._remove(name)

    def _known(self) -> Iterator[tuple[bytes, bytes]]:
        for records in self._files.values():
            for at in range(0, len(records), self._width):
                yield records[at : at + KEY_SIZE], records[at : at + self._width]

    def _add(self, path: str, embed: Callable[[str], bytes], known: dict[bytes, bytes]) -> None:
        data = self._layout.read(path)
        if data is None:
            return
        texts = {key_of(text): text for text in _texts(self._layout.document(path, data))}
        for key, text in texts.items():
            if key not in known:
                known[key] = key + embed(text)
        name = _name(path, digest(data))
        records = b"".join(known[key] for key in texts)
        with contextlib.suppress(OSError):  # Where nothing can be written, memory serves.
            disk.make_private(self._folder)
            disk.write(self._folder / name, _checksum(records) + records, 0o600, sync=False)
        # Only a look after the write can tell that no purge has scrubbed the folder meanwhile.
        with contextlib.suppress(Unreadable):
            if self._layout.read(path) == data:
                self._files[name] = self.records[path] = records
                return
        self._remove(name)

    def _remove(self, name: str) -> None:
        with contextlib.suppress(OSError):
            disk.remove(self._folder / name)


def _texts(doc: Document) -> Iterator[str]:
    """Without headings and one-word labels: `Notes` and `person` are fairly near to anything."""
    headings = {section.title for section in doc.sections} - {doc.title}
    for passage in passages(doc):
        if passage.fact or (passage.text not in headings and len(tokens(passage.text)) > 1):
            yield passage.text


def _names(catalog: Catalog) -> dict[str, str]:
    return {_name(path, card.digest): path for path, card in catalog.cards.items() if card.digest}


def _name(path: str, version: str) -> str:
    return digest(os.fsencode(path) + version.encode())[:32]


def _checksum(records: bytes) -> bytes:
    return crc32(records).to_bytes(_SUM_SIZE)
