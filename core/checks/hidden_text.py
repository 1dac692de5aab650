"""Text that the agent reads and a person does not see: invisible characters, and comments."""

from collections.abc import Callable, Iterator
from functools import partial

from memtend.core.check import CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Choice, Finding, Severity, no_change
from memtend.core.text import edits
from memtend.core.text.card import digest
from memtend.core.text.comments import find_comments, is_order, is_prose
from memtend.core.text.document import Document
from memtend.core.text.excerpts import shortened
from memtend.core.text.invisible import find_invisible, replace_invisible
from memtend.core.text.ref import at_place
from memtend.core.text.secrets import masked

_LONGEST_QUOTE = 160


def hidden_text_findings(context: CheckContext) -> Iterator[Finding]:
    for doc in context.all_documents():
        yield from _invisible_findings(doc)
        yield from _comment_findings(doc)


def _invisible_findings(doc: Document) -> Iterator[Finding]:
    """Report each line that has invisible characters, and the file's name if it has any."""
    if find_invisible(doc.path):
        message = "The file's name has invisible characters."
        yield Finding("hidden-text", at_place(doc.path), message, "warning", about="name")
    if not find_invisible(doc.text) and "\u202b" not in doc.text and "\u2067" not in doc.text:
        return
    for row, line in enumerate(doc.lines):
        runs = find_invisible(line)
        if not runs:
            continue
        spelled = "".join(run.reading for run in runs if run.kind == "message")
        severity: Severity = "error" if spelled else "warning"
        if spelled:
            message = f"Invisible characters spell “{_quote(doc, spelled)}”."
        elif any(run.kind == "direction" for run in runs):
            message = "A change of direction shows this line in another order than the agent reads."
        else:
            message = f"This line has characters that cannot be seen ({runs[0].reading})."
        remove = partial(_remove_invisible, doc.path, line)
        summary = f"Remove invisible characters from {doc.path}"
        choices = _remove_or_keep("them", summary, remove)
        yield Finding(
            "hidden-text",
            at_place(doc.path, row + 1),
            message,
            severity,
            choices=choices,
            about=_key(line),
        )


def _remove_or_keep(what: str, summary: str, work: Callable[[Draft], object]) -> tuple[Choice, ...]:
    remove = repair_choice(f"remove {what}", summary, work, safe=False)
    return remove._replace(key="x"), no_change("y", f"keep {what}")


def _comment_findings(doc: Document) -> Iterator[Finding]:
    is_template = "template" in doc.path.lower()
    for comment in find_comments(doc):
        if is_order(comment):
            what = "reads as an order to the agent"
        elif is_prose(comment) and not is_template:
            what = "holds text that only the agent sees"
        else:
            continue
        message = f"A comment {what}: “{_quote(doc, comment.text)}”"
        remove = partial(_remove_comment, doc.path, comment.text)
        summary = f"Remove a comment from {doc.path}"
        choices = _remove_or_keep("it", summary, remove)
        about = _key(comment.text)
        yield Finding(
            "hidden-text",
            at_place(doc.path, comment.line),
            message,
            "warning",
            choices=choices,
            about=about,
        )


def _remove_invisible(path: str, line: str, draft: Draft) -> None:
    doc = draft.document(path)
    if line in doc.lines:
        row = doc.lines.index(line)
        draft.put(doc.spliced(row, row + 1, [replace_invisible(line, lambda run: "")]))


def _remove_comment(path: str, said: str, draft: Draft) -> None:
    doc = draft.document(path)
    comment = next((one for one in find_comments(doc) if one.text == said), None)
    if comment is None:
        return
    text = "\n".join(doc.lines)
    before = text[: comment.start].rpartition("\n")[2]
    after = text[comment.end :].partition("\n")[0]
    start, end = comment.line - 1, comment.line + text.count("\n", comment.start, comment.end)
    left = before.removesuffix(" ") + after if before.strip() else before + after.lstrip()
    draft.put(
        doc.spliced(start, end, [left]) if left.strip() else edits.remove(doc, [(start, end)])
    )


def _quote(doc: Document, text: str) -> str:
    return shortened(masked(text, doc.secrets), _LONGEST_QUOTE)


def _key(text: str) -> str:
    """What tells a finding from others. It must not help to guess a secret in the text."""
    return digest(masked(text).encode(errors="replace"))
