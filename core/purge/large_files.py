"""Looking for a subject in a file that is not text, or is large, one piece at a time."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from memtend.core.errors import Unreadable, cause
from memtend.core.language.flat_text import flatten
from memtend.core.purge.subject import Subject
from memtend.core.text.encoding import decode

PIECE_BYTES = 1024 * 1024
_OVERLAP = (
    1024  # So that a name at the end of a piece is whole, with its surroundings, in the next.
)
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_SHORTEST_TEXT = 8  # Any few letters turn up by chance among a photo's bytes.


def is_binary(data: bytes) -> bool:
    """Tell from a file's first bytes that it is not text."""
    return "\0" in decode(data[:8192])


def read_pieces(root: Path, path: str) -> Iterator[bytes]:
    """Yield a regular file's bytes in pieces that overlap. Raises Unreadable with the cause."""
    try:
        with open(root / path, "rb") as file:
            tail = b""
            while piece := file.read(PIECE_BYTES):
                yield tail + piece
                tail = piece[-_OVERLAP:]
    except OSError as error:
        raise Unreadable(f"{path} cannot be read: {cause(error)}.") from None


def may_mention(pieces: Iterable[bytes], subject: Subject) -> bool:
    """Tell whether a text file is worth reading whole."""
    return any(subject.may_be_in(flatten(decode(piece))) for piece in pieces)


def holds_name(pieces: Iterable[bytes], subject: Subject, *, binary: bool) -> bool:
    """Tell whether a file has what would be a certain match in a note."""
    if not binary:
        return any(subject.is_in(decode(piece)) for piece in pieces)
    needles = _list_needles(subject)
    for piece in pieces:
        # Without its NULs, the ASCII in UTF-16 reads as text. Two in a row end a text.
        data = piece.replace(b"\0\0", b"\1").replace(b"\0", b"")
        if any(map(subject.is_in, _find_texts(data, needles))):
            return True
        if any(map(subject.is_in, _find_texts(piece, needles))):
            return True
    return False


def _list_needles(subject: Subject) -> set[bytes]:
    """List the longest word of each name, in each case, as UTF-8 with its ASCII in lower case."""
    needles = set()
    for text in [name.text for name in subject.names] or [subject.name]:
        word = max(re.findall(r"\w+", text), key=len, default=text)
        for spelling in (word, word.title(), word.lower(), word.upper(), flatten(word)):
            needles.add(spelling.encode(errors="replace").lower())
    return needles


def _find_texts(data: bytes, needles: Iterable[bytes]) -> Iterator[str]:
    """Yield the runs of readable text that lie around each needle."""
    lowered = data.lower()
    for needle in needles:
        for found in re.finditer(re.escape(needle), lowered):
            around = data[max(found.start() - 100, 0) : found.end() + 100]
            runs = _NOT_TEXT.split(around.decode(errors="replace"))
            yield from (run for run in runs if len(run.encode()) >= _SHORTEST_TEXT or " " in run)


def holds_in_any_encoding(data: bytes, subject: Subject) -> bool:
    """For a note whose parts were saved in several encodings."""
    readings = [data.decode(codec, "replace") for codec in ("utf-8", "cp1252", "utf-16-le")]
    return any(map(subject.is_in, (*readings, data[1:].decode("utf-16-le", "replace"))))
