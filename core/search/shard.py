"""A shard: a small Whoosh index that is written once and never changed.

Whoosh keeps a deleted document's terms until its segment is rewritten. So nothing is deleted
here: a changed entry goes into a new shard, and a purge unlinks the shards that hold old versions.
"""

import gc
import json
import os
import shutil
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from zlib import crc32

from memtend.core.errors import Unreadable
from memtend.core.layouts import LAYOUTS
from memtend.core.layouts.base import Layout
from memtend.core.search.analyzer import compounds, stem, tokens
from memtend.core.search.passages import passages
from memtend.core.search.periods import periods_of
from memtend.core.storage import disk, folder
from memtend.core.text.card import digest

warnings.filterwarnings("ignore", category=SyntaxWarning, module=r".*whoosh.*")
warnings.filterwarnings("ignore", message="invalid escape sequence", module=r".*whoosh.*")

BUILDING = "building-"
_FIELD = "text"


class Shard:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        manifest = json.loads((directory / "entries.json").read_bytes())
        # By document number: path, digest of the bytes that were indexed, and length in terms.
        self.entries: list[tuple[str, str, int]] = [tuple(entry) for entry in manifest["entries"]]
        self.versions = {entry[0]: entry for entry in self.entries}
        # A damaged segment would open, and then fail or find nothing.
        for name, checksum in manifest["checksums"].items():
            if crc32((directory / name).read_bytes()) != checksum:
                raise ValueError(f"{name} is damaged")

    @cached_property
    def _reader(self) -> Any:
        from whoosh.index import open_dir

        return open_dir(str(self.directory), readonly=True).reader()

    @cached_property
    def words(self) -> list[str]:
        """The unstemmed words, sorted, for prefixes and typos."""
        return (self.directory / "words.txt").read_text("utf-8").split("\n")

    def postings(self, term: str) -> Iterator[tuple[int, float]]:
        """The number of each document that holds the term, and the term's weight there."""
        from whoosh.reading import TermNotFound

        try:
            matcher = self._reader.postings(_FIELD, term)
        except TermNotFound:
            return
        while matcher.is_active():
            yield matcher.id(), matcher.weight()
            matcher.next()

    def close(self) -> None:
        if "_reader" in self.__dict__:
            self.__dict__.pop("_reader").close()


def build(layout: Layout, index: Path, paths: Sequence[str]) -> None:
    """Add a shard for these files to the folder `index`."""
    from whoosh.codec.whoosh3 import W3Codec
    from whoosh.fields import FieldType, Schema
    from whoosh.index import create_in

    from memtend.core.search.weighted import Weighted

    # The folder is made before any file is read: a purge removes it, and so stops this build.
    disk.make_private(index)
    work = Path(tempfile.mkdtemp(prefix=BUILDING, dir=index))
    try:
        # Unless a field is scorable, Whoosh looks on disk for its lengths at every posting.
        schema = Schema(**{_FIELD: FieldType(Weighted(), None, scorable=True)})
        writer = create_in(str(work), schema).writer(limitmb=256, codec=W3Codec(compression=0))
        entries, words = [], set[str]()
        for path in paths:
            try:
                data = folder.read(layout.root, path)
            except Unreadable:
                continue
            if data is not None:
                weights, length = _weigh(layout, path, data, words)
                writer.add_document(**{_FIELD: list(weights.items())})
                entries.append((path, digest(data), length))
        writer.commit()
        (work / "words.txt").write_text("\n".join(sorted(words)), "utf-8")
        sums = {file.name: crc32(file.read_bytes()) for file in work.iterdir() if file.is_file()}
        (work / "entries.json").write_text(json.dumps({"entries": entries, "checksums": sums}))
        work.rename(index / work.name.removeprefix(BUILDING))
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _weigh(layout: Layout, path: str, data: bytes, words: set[str]) -> tuple[dict[str, float], int]:
    texts: dict[float, list[str]] = {}
    weights: dict[str, float] = {}
    for passage in passages(layout.document(path, data)):
        texts.setdefault(passage.weight, []).append(passage.text)
        for period in periods_of(passage):
            weights[period] = weights.get(period, 0) + passage.weight
    length = 0
    for weight, parts in texts.items():
        text = "\n".join(parts)
        found = Counter(tokens(text))
        words.update(found)
        length += found.total()
        for word, count in [*found.items(), *Counter(compounds(text)).items()]:
            term = stem(word)
            weights[term] = weights.get(term, 0) + count * weight
    return weights, length


if __name__ == "__main__":  # A worker of `Index.update`.
    gc.disable()  # It makes a million tuples and no garbage, and then ends.
    if hasattr(os, "nice"):
        os.nice(10)
    job = json.load(sys.stdin)
    build(LAYOUTS[job["layout"]](Path(job["root"])), Path(job["index"]), job["paths"])
