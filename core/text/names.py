"""How names compare, and how a title becomes a safe file name."""

import re
import unicodedata
from functools import lru_cache

from memtend.core.text.patterns import pattern

# Marks that are accents. Those of Indic scripts and kana change the letter, and stay.
ACCENTS = r"\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\u00ad\u200b-\u200d"
_ACCENTS = pattern(f"[{ACCENTS}]")
_STROKED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
_SUFFIX = pattern(r"(\.memory(\.crux)?)?\.(md|markdown)$", re.IGNORECASE)
_RESERVED = pattern(r"con|prn|aux|nul|com\d|lpt\d|index|memory")
_SLUG_BYTES = 80

# For a character class: `\w` alone misses the vowel signs of Indic and Thai scripts.
LETTERS = r"\w\u0900-\u0963\u0966-\u0eff"
CJK = r"\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\u0e00-\u0e7f"
_WORD, _ASCII_WORD = pattern(f"[{LETTERS}]+"), pattern("[a-z0-9]+")


def fold(text: str) -> str:
    """Text without case or accents."""
    if text.isascii():
        return text.lower()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for letter, bare in _STROKED.items():  # Twenty times as quick as `translate`.
        plain = plain.replace(letter, bare)
    return unicodedata.normalize("NFC", plain)


def same_name(a: str, b: str) -> bool:
    """Equal but for case and Unicode form, as file names are on most systems."""
    return a == b or caseless(a) == caseless(b)


def words(text: str) -> list[str]:
    folded = fold(text).replace("_", " ")
    return (_ASCII_WORD if folded.isascii() else _WORD).findall(folded)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What the spellings of a name share: `people/Ann_Lee.md` and `ann lee` give `annlee`."""
    return "".join(words(stem(name.rstrip("/")))) or caseless(stem(name))


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def without_suffix(path: str) -> str:
    return _SUFFIX.sub("", path)


def stem(path: str) -> str:
    return without_suffix(path.rpartition("/")[2])


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def is_within(path: str, folder: str) -> bool:
    return not folder or path.lower().startswith(folder.lower() + "/")


def is_at_or_under(path: str, folder: str) -> bool:
    """For a project's paths, in which case counts."""
    return not folder or f"{path}/".startswith(f"{folder}/")


def slug(title: str) -> str:
    """A name that is safe on every file system, and is not the name of an index."""
    parts = words(title.replace("'", "").replace("’", ""))
    parts = parts or words(" ".join(unicodedata.name(char, "") for char in title[:3]))
    name = "-".join(parts).encode()[:_SLUG_BYTES].decode(errors="ignore").strip("-") or "note"
    return f"{name}-note" if _RESERVED.fullmatch(name) else name


def is_file_name(title: str) -> bool:
    """Whether a title is as safe as its slug, in a file's name and in a wikilink."""
    plain = re.fullmatch(r"\w(?:[\w ,'’&()+-]*[\w)])?", title)
    return (
        bool(plain) and len(title.encode()) <= _SLUG_BYTES and not _RESERVED.fullmatch(fold(title))
    )


def one_line(text: str) -> str:
    """Text as a fact, title or cell holds it."""
    if text.isprintable():
        return text.strip()
    return re.sub(r"(?<!\s)\s*[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]\s*", " ", text).strip()


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def caseless(text: str) -> str:
    """Text without case, in one Unicode form."""
    return unicodedata.normalize("NFC", text).casefold()


def top_folder(path: str) -> str:
    return folder_of(path).partition("/")[0]


def is_prose(path: str) -> bool:
    """Whether a file is markdown, though it may have the ending that an agent gives its rules."""
    return is_markdown(path) or path.lower().endswith((".mdc", ".cursorrules"))


def is_folder_name(name: str) -> bool:
    """Whether a name from an agent's settings is one part of a path, and leads nowhere else."""
    return name not in ("", ".", "..") and not re.search(r"[/\\:\0]", name)


def place(path: str, line: int | None) -> str:
    return f"{path}:{line}" if line else path
