"""A shard: a small Whoosh index that is written once and never changed.

Whoosh keeps a deleted document's terms until its segment is rewritten. So nothing is deleted
here: a changed entry goes into a new shard, and a purge unlinks the shards that hold old versions.
"""

import json
import shutil
import warnings
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any
from zlib import crc32

from memtend.core.language.analyzer import compounds, tokens, word_stem
from memtend.core.search.passages import passages
from memtend.core.search.periods import periods_of
from memtend.core.text.card import Card, digest
from memtend.core.text.document import Document

warnings.filterwarnings("ignore", category=SyntaxWarning, module=r".*whoosh.*")
warnings.filterwarnings("ignore", message="invalid escape sequence", module=r".*whoosh.*")

SIZE = 2000  # Entries, at most.
BUILDING = "building-"
_MANIFEST = "entries.json"
_WORDS = "words.txt"


class Shard:
    """A finished shard. Its lists are in the order of Whoosh's document numbers."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        manifest = json.loads((directory / _MANIFEST).read_bytes())
        self.paths: list[str] = manifest["paths"]
        self._digests: list[str] = manifest["digests"]  # Of the bytes that were indexed.
        # Each document's path while its file is as it was indexed, else "".
        self.live = [""] * len(self.paths)
        self._reader: Any = None
        # A damaged segment would open, and then fail or find nothing.
        for name, checksum in manifest["checksums"].items():
            if _checksum(directory / name) != checksum:
                raise ValueError(f"{name} is damaged")

    @cached_property
    def words(self) -> list[str]:
        """The unstemmed words, sorted, for prefixes and typos. Whoosh holds only their stems."""
        return (self.directory / _WORDS).read_text("utf-8").split("\n")

    @property
    def outdated(self) -> int:
        return self.live.count("")

    def mark_live(self, cards: dict[str, Card]) -> None:
        """Work out which documents are still as their files are."""
        self.live = [
            path if path in cards and cards[path].digest == indexed else ""
            for path, indexed in zip(self.paths, self._digests, strict=True)
        ]

    def open_reader(self) -> Any:
        """Whoosh's reader, which stays open until `close`."""
        from whoosh.filedb.filestore import FileStorage

        if self._reader is None:
            # With mmap, Whoosh copies the whole segment into memory.
            storage = FileStorage(str(self.directory), supports_mmap=False, readonly=True)
            self._reader = storage.open_index().reader()
        return self._reader

    def close(self) -> None:
        if self._reader is not None:
            self._reader.close()
            self._reader = None


class ShardWriter:
    """Fills an empty folder."""

    def __init__(self, directory: Path) -> None:
        from whoosh.index import create_in

        from memtend.core.search.schema import make_schema

        self._directory = directory
        self._writer = create_in(str(directory), make_schema()).writer()
        self._paths: list[str] = []
        self._digests: list[str] = []
        self._words: set[str] = set()

    def add(self, doc: Document, data: bytes) -> None:
        """Index an entry, which was read from these bytes."""
        texts: defaultdict[str, list[str]] = defaultdict(list)
        terms: defaultdict[str, list[str]] = defaultdict(list)
        for passage in passages(doc):
            texts[passage.field].append(passage.text)
            terms[passage.field] += periods_of(passage)
        for field, parts in texts.items():
            text = "\n".join(parts)
            words = tokens(text)
            self._words.update(words)
            terms[field] += map(word_stem, words)
            terms[field] += compounds(text)
        self._writer.add_document(**terms)
        self._paths.append(doc.path)
        self._digests.append(digest(data))

    def finish(self) -> None:
        self._writer.commit()
        (self._directory / _WORDS).write_text("\n".join(sorted(self._words)), "utf-8")
        files = [file for file in self._directory.iterdir() if file.is_file()]
        manifest = {
            "paths": self._paths,
            "digests": self._digests,
            "checksums": {file.name: _checksum(file) for file in files},
        }
        (self._directory / _MANIFEST).write_text(json.dumps(manifest))


def drop_unfinished(index: Path) -> None:
    for work in index.glob(f"{BUILDING}*"):
        shutil.rmtree(work, ignore_errors=True)


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while chunk := stream.read(65536):
            checksum = crc32(chunk, checksum)
    return checksum
