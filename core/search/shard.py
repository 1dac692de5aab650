"""A shard: a small Whoosh index that is written once and never changed.

Whoosh keeps a deleted document's terms until its segment is rewritten. So nothing is deleted
here: a changed entry goes into a new shard, and a purge unlinks the shards that hold old versions.
"""

import json
import shutil
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

warnings.filterwarnings("ignore", category=SyntaxWarning, module=r".*whoosh.*")
warnings.filterwarnings("ignore", message="invalid escape sequence", module=r".*whoosh.*")

SIZE = 1000  # Entries, at most.
BUILDING = "building-"
_FIELD = "text"

# The numbers of the documents that hold a term, and its weight in each, in tenths.
Postings = tuple[Sequence[int], Sequence[int]]


class Contents(NamedTuple):
    """By document number."""

    paths: list[str]
    digests: list[str]  # Of the bytes that were indexed.
    lengths: list[int]  # In terms.


class Shard:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        manifest = json.loads((directory / "entries.json").read_bytes())
        self.paths, self.digests, self.lengths = Contents(*manifest["entries"])
        self.numbers = dict(zip(self.paths, range(len(self.paths)), strict=True))
        # Each document's path while its file is as it was indexed, else "". The Index keeps it.
        self.live = [""] * len(self.paths)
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

    @property
    def outdated(self) -> int:
        return self.live.count("")

    def postings(self, term: str) -> Postings:
        from whoosh.reading import TermNotFound

        try:
            numbers, weights, _ = self._reader.term_info(_FIELD, term).inlined_postings()
        except TermNotFound:
            return (), ()
        return numbers, weights

    def close(self) -> None:
        if "_reader" in self.__dict__:
            self.__dict__.pop("_reader").close()


def drop_unfinished(index: Path) -> None:
    for work in index.glob(f"{BUILDING}*"):
        shutil.rmtree(work, ignore_errors=True)


def write(
    directory: Path, contents: Contents, terms: Mapping[str, Postings], words: Iterable[str]
) -> None:
    """Fill an empty folder.

    Each term's postings go whole into Whoosh's term index, in its form for inlined postings.
    `add_document` would sort and write them one by one, which takes ten times as long.
    """
    from whoosh.codec.whoosh3 import W3TermInfo
    from whoosh.fields import ID, Schema
    from whoosh.index import create_in

    schema = Schema(**{_FIELD: ID()})
    writer = create_in(str(directory), schema).writer()
    for _ in contents.paths:
        writer.add_document()
    writer.fieldwriter.start_field(_FIELD, schema[_FIELD])
    add = writer.fieldwriter._tindex.add
    for term, (numbers, weights) in sorted(terms.items()):
        info = W3TermInfo(weight=sum(weights), df=len(numbers), maxweight=max(weights))
        info.set_inlined(numbers, weights, ())
        add(b"\0\0" + term.encode(), info.to_bytes())  # The key starts with the field's number.
    writer.commit()
    (directory / "words.txt").write_text("\n".join(sorted(words)), "utf-8")
    sums = {file.name: crc32(file.read_bytes()) for file in directory.iterdir() if file.is_file()}
    (directory / "entries.json").write_text(json.dumps({"entries": contents, "checksums": sums}))
