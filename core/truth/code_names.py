"""The paths, symbols, scripts and pieces of code that a passage names."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_SPAN = re.compile(r"`([^`]+)`")
_URL = re.compile(r"\b\w+://\S+")
_PATH = re.compile(r"[\w@.~][\w@.~()\[\]/-]*")
_ASCII_PATH = re.compile(_PATH.pattern, re.ASCII)
_HAS_SUFFIX = re.compile(r"\w\.[A-Za-z]\w{0,9}$")
_WORD = re.compile(r"(?<![\w-])-{0,2}[A-Za-z_][A-Za-z0-9_]*(?:-[A-Za-z0-9_]+)*", re.ASCII)
_IS_SYMBOL = re.compile(r"[a-z][A-Z][a-z]|[a-z]{2}[A-Z]|[A-Za-z0-9]_[A-Za-z]|^_[a-z]")
_SCRIPT = re.compile(
    r"\b(?:(?:npm|bun|pnpm|yarn) run|pnpm|yarn|make|just|deno task|composer run) +([a-z][\w:-]+)"
)


class CodeName(NamedTuple):
    """A `word` may be a library's name, or just a word. `is_marked` means in backticks."""

    kind: Literal["path", "symbol", "script", "code", "word"]
    text: str
    is_marked: bool = False


def names_in(text: str, *, is_code: bool = False) -> list[CodeName]:
    text = _URL.sub(" ", text)
    spans = [text] if is_code else _SPAN.findall(text)
    names = [*_paths(text), *_words(text, spans)]
    names += [CodeName("script", found) for span in spans for found in _SCRIPT.findall(span)]
    if not is_code:
        names += [CodeName("code", span.strip()) for span in spans if _is_piece_of_code(span)]
    return list(dict.fromkeys(names))


def file_stem(path: str) -> str:
    """`src/kiln.test.ts` as `kiln`, which is how prose often names a file."""
    return path.rpartition("/")[2].lstrip(".").partition(".")[0]


def _paths(text: str) -> Iterator[CodeName]:
    # In a script without spaces, a path may touch the words around it.
    for found in (*_PATH.finditer(text), *(() if text.isascii() else _ASCII_PATH.finditer(text))):
        if text[found.end() : found.end() + 1] in ("<", "{", "*", "$"):
            continue  # A pattern.
        path = found[0].removeprefix("./").rstrip(".-([")
        while path.count(")") > path.count("(") or path.count("]") > path.count("["):
            path = path[: max(path.rfind(")"), path.rfind("]"))].rstrip(".")
        if "/" in path.strip("/") or path.endswith("/") or _HAS_SUFFIX.search(path):
            yield CodeName("path", path)


def _words(text: str, spans: list[str]) -> Iterator[CodeName]:
    alone = {span.strip().removesuffix("()") for span in spans}
    code = " ".join(spans)
    for found in _WORD.finditer(text):
        word = found[0].lstrip("-")
        if len(word) >= 3:
            is_symbol = found[0] in alone or has_shape_of_symbol(word)
            yield CodeName("symbol" if is_symbol else "word", word, word in code)


def has_shape_of_symbol(word: str) -> bool:
    """Whether a word is in camelCase or snake_case, as no word of prose is."""
    return bool(_IS_SYMBOL.search(word))


def _is_piece_of_code(span: str) -> bool:
    """Whether a span is more than a name or a path, and looks copied from a file."""
    is_pattern = re.search(r"\.\.\.|…|<\w+>|\*", span)
    has_two_words = len(re.findall(r"\w+", span)) > 1
    return (
        len(span) >= 10
        and has_two_words
        and not is_pattern
        and bool(re.search(r"=|\(.+\)|\w\[|\.\w+\(", span))
    )
