"""Bytes to text and back, keeping the encoding, byte order mark and line ends of the file."""

import codecs
import re
from collections.abc import Sequence
from itertools import chain, repeat
from typing import NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.text.diff import Hunk, hunks, merge_lines, patched

GARBLED = "It cannot be read as one encoding, so memtend will not write it. Save it as UTF-8."
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class _Decoded(NamedTuple):
    raw: str
    codec: str
    mark: bytes


def decode(data: bytes) -> str:
    """The text, with every line end as a newline. Any bytes at all can be decoded."""
    return _unified(_decode(data).raw)


def encode(text: str, like: bytes, path: str, edits: Sequence[Hunk] = ()) -> bytes:
    """`text` in the form that `like` has. Lines that did not change keep their own line ends.

    `edits` say which lines changed, where that is known: a diff cannot tell equal lines apart.
    """
    raw, codec, mark = _decode(like)
    if codec == "cp1252":
        text = text.replace("→", "->")  # The one character of ours that it lacks; both are read.
    try:
        return mark + _with_line_ends(text, raw, edits).encode(codec, _errors(codec))
    except UnicodeEncodeError as error:
        raise MemtendError(
            f"{path} is saved as {'Windows-1252' if codec == 'cp1252' else codec}, "
            f"which cannot hold {error.object[error.start]!r}.",
            "Save the file as UTF-8, or leave that character out.",
        ) from None


def merge_text(base: str, ours: str, theirs: str, upkeep: bool = False) -> tuple[str, bool]:
    """Our change to `base` carried onto their version, and whether it merged cleanly."""
    lines, clean = merge_lines(split_lines(base), split_lines(ours), split_lines(theirs), upkeep)
    ends_like = ours if base.endswith("\n") == theirs.endswith("\n") else theirs
    return join_lines(lines, ends_like), clean


def split_lines(text: str) -> list[str]:
    """Lines as grep counts them. `str.splitlines` would also break at form feeds and the like."""
    return text.removesuffix("\n").split("\n") if text else []


def join_lines(lines: list[str], like: str) -> str:
    """Join lines, ending with a newline unless `like` has none."""
    return "\n".join(lines) + ("\n" if lines and like[-1:] in ("", "\n") else "")


def well_formed(text: str) -> str:
    """Text with undecodable bytes as U+FFFD, for what cannot hold them: SQLite, JSON, Whoosh."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def is_garbled(text: str) -> bool:
    """Whether a file could not be read as one encoding, as after PowerShell's `>>`."""
    return "\0" in text or well_formed(text) != text


def _decode(data: bytes) -> _Decoded:
    mark, codec = b"", "utf-8"
    if not data[:1].isascii() or 0 in data[:200]:
        mark, codec = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", ""))
        codec = codec or _unmarked_utf16(data) or "utf-8"
    if codec.startswith("utf-16") and re.search(rb"[ -~]{4}\r?\n\Z", data[-6:]):
        mark, codec = b"", "cp1252"  # A line was appended as UTF-8. The NULs show it as garbled.
    try:
        return _Decoded(data[len(mark) :].decode(codec), codec, mark)
    except UnicodeDecodeError:
        if codec.startswith("utf-16") and len(data) % 2 == 0:
            return _Decoded(data[len(mark) :].decode(codec, "surrogatepass"), codec, mark)
    # One stray byte in a UTF-8 file must not turn all its accents into mojibake.
    if codec == "utf-8" and (mark or not data.decode(codec, "ignore").isascii()):
        return _Decoded(data[len(mark) :].decode(codec, "surrogateescape"), codec, mark)
    return _Decoded(data.decode("cp1252", "surrogateescape"), "cp1252", b"")


def _unmarked_utf16(data: bytes) -> str:
    even, odd = data[0:200:2], data[1:200:2]
    if data[1:2] == b"\0" and odd.count(0) > len(odd) / 2 and 0 not in even:
        return "utf-16-le"
    return "utf-16-be" if data[0] == 0 and even.count(0) > len(even) / 2 and 0 not in odd else ""


def _errors(codec: str) -> str:
    return "surrogateescape" if codec in ("utf-8", "cp1252") else "surrogatepass"


def _unified(raw: str) -> str:
    if "\r" not in raw:
        return raw
    return raw.replace("\r\n", "\n") if "\n" in raw else raw.replace("\r", "\n")


def _with_line_ends(text: str, raw: str, edits: Sequence[Hunk]) -> str:
    crlf, every = raw.count("\r\n"), raw.count("\n")
    if not crlf:
        return text.replace("\n", "\r") if "\r" in raw and not every else text
    if crlf == every:
        return text.replace("\n", "\r\n")
    usual = "\r\n" if crlf * 2 > every else "\n"
    edits = edits or hunks(split_lines(_unified(raw)), split_lines(text))
    added = [Hunk(start, end, (usual,) * len(new)) for start, end, new in edits]
    resized = [edit for edit in added if edit.end - edit.start != len(edit.lines)]
    ends = chain(patched([*re.findall(r"\r?\n", raw), usual], resized), repeat(usual))
    *lines, last = text.split("\n")
    return "".join(line + next(ends) for line in lines) + last
