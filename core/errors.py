"""The errors that memtend raises. Each carries its cause and, where there is one, what to do."""

from collections.abc import Sequence


class MemtendError(Exception):
    """Something was refused or failed. Unless it is `Unfinished`, nothing has changed."""

    code = "refused"

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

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
        return "\n  ".join([self.message, *self.candidates]) + f"\n{self.hint}"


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


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).rstrip(".").lower()
