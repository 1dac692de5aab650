"""Text without case, accents or escapes, and the way back to where each character stood."""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import unquote

from memtend.core.text.names import fold
from memtend.core.text.patterns import pattern

# One character, as a URL, JSON or HTML may write it.
_ESCAPE = pattern(
    r"%[C-Fc-f][0-9A-Fa-f](?:%[89ABab][0-9A-Fa-f]){1,3}|%[2-7][0-9A-Fa-f]|\\[nt']"
    r"|\\u[dD][89abAB][0-9A-Fa-f]{2}\\u[0-9A-Fa-f]{4}|\\u[0-9A-Fa-f]{4}|&#?\w{2,8};"
)
_SHORT_ESCAPES = {r"\n": "\n", r"\t": "\t", r"\'": "'"}
_ASCII = bytes(range(128))


def flatten(text: str) -> str:
    """Return the text without case, accents or escapes."""
    return _fold_text(unescape(text))


def unescape(text: str) -> str:
    """Return the text with each URL, JSON or HTML escape as the character that it stands for."""
    if "%" in text or "&" in text or "\\" in text:
        return _ESCAPE.sub(_read_escape, text)
    return text


def flatten_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    """Return the flat text, and for each of its offsets the one in `text`."""
    if text.isascii() and not _ESCAPE.search(text):
        return text.lower(), range(len(text) + 1)
    pieces = list(map(_fold_character, text))
    for found in _ESCAPE.finditer(text):
        padding = [""] * (len(found[0]) - 1)
        pieces[found.start() : found.end()] = [_fold_text(_read_escape(found)), *padding]
    offsets = [offset for offset, piece in enumerate(pieces) for _ in piece]
    return "".join(pieces), [*offsets, len(text)]


def is_mark(char: str) -> bool:
    """Tell whether it belongs to the letter before, as a Hangul syllable's last consonant does."""
    return bool(char) and (unicodedata.category(char)[0] == "M" or "\u11a8" <= char <= "\u11ff")


def _read_escape(found: re.Match[str]) -> str:
    escape = found[0]
    if escape in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[escape]
    if escape[0] == "\\":
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace")
    return unquote(escape) if escape[0] == "%" else html.unescape(escape)


def _fold_text(text: str) -> str:
    """Fold a text quickly: most is nearly all ASCII, and only the rest needs the slow way."""
    if text.isascii():
        return text.lower()
    data = text.encode(errors="surrogatepass").lower()
    others = set(data.translate(None, _ASCII).decode(errors="ignore"))
    text = data.decode(errors="surrogatepass")
    changing = "".join(sorted(char for char in others if _fold_character(char) != char))
    if not changing:
        return text
    return re.sub(f"[{changing}]", lambda found: _fold_character(found[0]), text)


@lru_cache(maxsize=8192)
def _fold_character(char: str) -> str:
    return unicodedata.normalize("NFD", fold(char))
