"""Stored text as a message quotes it: short, on one line, and without its emphasis."""

from memtend.core.text.names import one_line
from memtend.core.text.patterns import pattern
from memtend.core.text.secrets import find_secrets

_LONGEST_READ = 3000  # Characters.
# Stars in code, in a glob or in a password are no emphasis.
_CODE_OR_BOLD = pattern(r"(`[^`]*`)|(?<![/*])\*\*(?=[^\s/*])((?:`[^`]*`|[^`])+?)(?<![\s/])\*\*")


def without_bold(text: str) -> str:
    return _CODE_OR_BOLD.sub(lambda found: found[1] or found[2], text)


def excerpt(text: str, length: int = 60) -> str:
    """Quote a text in at most so many characters."""
    return shortened(without_bold(one_line(text)[:_LONGEST_READ]), length)


def shortened(text: str, length: int) -> str:
    """Put a text on one line, and cut it to a length. Its markup stays."""
    text = one_line(text)
    return text if len(text) <= length else f"{_head(text, length - 1).rstrip()}…"


def shortened_between_words(line: str, length: int) -> str:
    """Cut a line that is to be stored: not within a word, and not within code."""
    if len(line) <= length:
        return line
    head = _head(line, length - 1)
    head = head.rpartition(" ")[0] if " " in head[-20:] else head
    head = head.rpartition("`")[0] if head.count("`") % 2 else head
    return head.rstrip(" ,;:—–-") + "…"


def _head(text: str, length: int) -> str:
    """It never ends within a secret, of which a part might not be known for one."""
    secrets = find_secrets(text[: length + _LONGEST_READ])
    return text[: next((one.start for one in secrets if one.start < length < one.end), length)]
