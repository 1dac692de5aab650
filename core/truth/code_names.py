"""The paths, symbols and scripts that a text names."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_SPAN = re.compile(r"`([^`\n]+)`")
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

    kind: Literal["path", "symbol", "script", "word"]
    text: str
    is_marked: bool = False


def names_in(text: str, *, is_code: bool = False) -> list[CodeName]:
    text = _URL.sub(" ", text) if "://" in text else text
    spans = [text] if is_code else _SPAN.findall(text)
    names = [*_paths(text), *_words(text, spans)]
    names += [CodeName("script", found) for span in spans for found in _SCRIPT.findall(span)]
    return list(dict.fromkeys(names))


def renamed(text: str, old: str, new: str) -> str:
    """Change a name where it stands whole: not within a longer name, nor in a URL."""
    around = r"(?:(?<=\./)|(?<![\w./-]))" if "/" in old else r"(?<![\w-])"
    end = r"(?![\w-]|\.\w|/\w)" if "." in old or "/" in old else r"(?![\w-])"
    whole = re.compile(rf"{_URL.pattern}|(?P<name>{around}{re.escape(old)}{end})")
    return whole.sub(lambda found: new if found["name"] else found[0], text)


def _paths(text: str) -> Iterator[CodeName]:
    text = " ".join(chunk for chunk in text.split() if "/" in chunk or "." in chunk[:-1])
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
    marked = {word.lstrip("-") for word in _WORD.findall(" ".join(spans))}
    for found in dict.fromkeys(_WORD.findall(text)):
        word = found.lstrip("-")
        is_prose = word.isalpha() and word.islower() and word not in marked
        if len(word) >= 3 and not is_prose:
            is_symbol = found in alone or _IS_SYMBOL.search(word)
            yield CodeName("symbol" if is_symbol else "word", word, word in marked)
