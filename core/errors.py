"""The errors that memtend raises. Each carries its cause and, where there is one, what to do."""

import re
from collections.abc import Sequence


class MemtendError(Exception):
    """Something was refused or failed. Unless it is `Unfinished`, nothing has changed."""

    code = "refused"

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = show_line_breaks(message)
        self.hint = show_line_breaks(hint)

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class NotFound(MemtendError):
    code = "not-found"


class Ambiguous(MemtendError):
    code = "ambiguous"

    def __init__(self, message: str, candidates: Sequence[str], hint: str) -> None:
        super().__init__(message, hint)
        self.candidates = list(candidates)

    def __str__(self) -> str:
        listed = map(show_line_breaks, self.candidates)
        return "\n  ".join([self.message, *listed]) + f"\n{self.hint}"


class NameTaken(MemtendError):
    code = "name-taken"


class Unreadable(MemtendError):
    code = "unreadable"


class Clash(MemtendError):
    """Another writer changed the same lines."""

    code = "clash"


class Unfinished(MemtendError):
    """The store has changed, and clean-up is left for the next open."""

    code = "unfinished"


def show_line_breaks(text: str) -> str:
    """Put a symbol for each line break, so that a file's name cannot start a line of its own."""
    return text if text.isprintable() else re.sub(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]", "␊", text)


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).rstrip(".").lower()
