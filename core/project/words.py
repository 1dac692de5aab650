"""The words of a project's code, and which of its files count as code."""

import re

_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_SPACING = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))

# Prose goes on naming what has gone, as a changelog does, and so proves nothing.
_PROSE = re.compile(
    r"\.(?:mdx?|mdc|markdown|rst|adoc|org|log|jsonl|patch|diff)$"
    r"|(?<!requirements)(?<!-dev)(?<!lists)(?<!constraints)\.txt$"
    r"|(?:^|/)(?:changelog|changes|news|readme|licen[cs]e)$",
    re.IGNORECASE,
)
_NOT_WRITTEN_HERE = re.compile(
    r"(?:^|/)(?:node_modules|\.venv)/|[.-]lock(?:\.json|\.yaml|b)?$|go\.sum$"
    r"|\.min\.\w+$|\.(?:map|svg|snap)$"
)
# Most of the same files, for git to pass over without reading them.
NO_CODE_GLOBS = (
    *("*.md", "*.mdx", "*.rst", "*.jsonl", "*.log", "*.svg", "*.map", "*.snap", "*.min.*"),
    *("*.lock", "*-lock.json", "*-lock.yaml", "*go.sum"),
)
_MANIFEST = re.compile(
    r"(?:^|/)(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt|Pipfile|Cargo\.toml|go\.mod"
    r"|Gemfile|composer\.json|pubspec\.yaml|mix\.exs|build\.gradle(?:\.kts)?|pom\.xml)$"
)


def is_manifest(path: str) -> bool:
    """Whether a file lists the project's dependencies."""
    return bool(_MANIFEST.search(path))


def is_code(path: str) -> bool:
    """Whether a file is source or configuration."""
    return not (_PROSE.search(path) or _NOT_WRITTEN_HERE.search(path))


def code_words(text: bytes) -> set[bytes]:
    """The names in a text, in their own case. One with hyphens is given with its parts."""
    words = set(text.translate(_SPACING).split())
    if b"-" in text:
        joined = [word for word in words if b"-" in word]
        words.update(b" ".join(joined).replace(b"-", b" ").split())
        words.update([word.strip(b"-") for word in joined])
    return words


def is_binary(data: bytes) -> bool:
    """As git judges it."""
    return b"\0" in data[:8000]
