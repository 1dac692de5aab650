"""Hiding secrets from whoever looks at the screen. The command line uses it too."""

from collections.abc import Callable

from memtend.core.plan import Change
from memtend.core.text.document import Document
from memtend.core.text.secrets import masked

Reader = Callable[[str], Document | None]


class Secrets:
    """Whether secrets are on show. It holds for the whole screen or command, and is never saved."""

    revealed = False


def mask_secrets(text: str, *sources: Document | None) -> str:
    """Call it before a text is cut or styled, which can part a secret from its label.

    An excerpt may have lost that label already, so name the files that it comes from.
    """
    if Secrets.revealed:
        return text
    return masked(text, [value for doc in sources if doc for value in doc.secrets])


def mask_json(value: object, read: Reader, source: Document | None = None) -> object:
    """Mask every text in a JSON document. What comes with a place knows that file's secrets."""
    if isinstance(value, str):
        return mask_secrets(value, source)
    if isinstance(value, list | tuple):
        return [mask_json(one, read, source) for one in value]
    if not isinstance(value, dict):
        return value
    if value.get("path") and ("line" in value or "facts" in value):
        source = read(value["path"])
    return {name: mask_json(one, read, source) for name, one in value.items()}


def versions_of(change: Change) -> list[Document]:
    """The sources of a diff."""
    return [Document(change.path, data) for data in (change.before, change.after) if data]
