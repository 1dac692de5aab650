"""Hiding secrets from whoever looks at the screen. The command line uses it too."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from memtend.core.plan import Change
from memtend.core.text.document import Document
from memtend.core.text.secrets import masked

if TYPE_CHECKING:
    from memtend.core.finding import Finding
    from memtend.core.review.session import Question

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


def mask_json(value: object, read: Reader, *sources: Document | None) -> object:
    """Mask every text in a JSON document. What comes with a place knows that file's secrets."""
    if isinstance(value, str):
        return mask_secrets(value, *sources)
    if isinstance(value, list | tuple):
        return [mask_json(one, read, *sources) for one in value]
    if not isinstance(value, dict):
        return value
    if _has_place(value):
        sources = (*sources, read(value["path"]))
    return {name: mask_json(one, read, *sources) for name, one in value.items()}


def quoted_files(value: object) -> Iterator[str]:
    """The files that a JSON document may quote from."""
    if isinstance(value, dict):
        if _has_place(value):
            yield value["path"]
        value = list(value.values())
    for one in value if isinstance(value, list | tuple) else ():
        yield from quoted_files(one)


def _has_place(value: dict[str, object]) -> bool:
    return bool(value.get("path")) and ("line" in value or "facts" in value)


def versions_of(change: Change) -> list[Document]:
    """The sources of a diff."""
    return [Document(change.path, data) for data in (change.before, change.after) if data]


def shown_finding(question: "Question") -> "Finding":
    """Its finding with the secrets masked in its sentences. That may change the finding's key."""
    finding = question.finding
    if not question.sources:
        return finding

    def mask(text: str) -> str:
        return mask_secrets(text, *question.sources)

    return finding._replace(
        message=mask(finding.message),
        reasons=tuple(one._replace(sentence=mask(one.sentence)) for one in finding.reasons),
        choices=tuple(one._replace(label=mask(one.label)) for one in finding.choices),
    )
