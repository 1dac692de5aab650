"""The note that tells Codex of a change. Its model may otherwise write the old text again."""

from memtend.core.agents.codex.files import EDITABLE, NOTES, VERSION
from memtend.core.draft import Draft
from memtend.core.text.comments import find_comments
from memtend.core.text.document import Document
from memtend.core.text.invisible import replace_invisible
from memtend.core.text.names import one_line
from memtend.core.text.secrets import masked

_OPENING = "The user has corrected the memory files. Keep these changes when you rewrite them."


def write_note(draft: Draft) -> None:
    """Add a note that says which statements the draft drops and adds, if it does either."""
    lines = []
    for change in draft.changes():
        if change.path in EDITABLE and not change.upkeep:
            old = draft.layout.document(change.path, change.before or b"")
            new = draft.layout.document(change.path, change.after or b"")
            lines += _listed(f"Drop from {change.path}:", old, new)
            lines += _listed(f"Add to {change.path}:", new, old)
    if lines:
        text = "\n".join(["# Correction", "", _OPENING, *lines, ""])
        draft.write(_free_path(draft), text.encode(errors="replace"), upkeep=True)


def _listed(heading: str, doc: Document, other: Document) -> list[str]:
    """Quote what only `doc` says. A secret that is taken out must not live on in the note."""
    secrets, shared = doc.secrets, set(_statements(other))
    only = [masked(text, secrets) for text in _statements(doc) if text not in shared]
    return ["", heading, "", *(f"    {text}" for text in only)] if only else []


def _statements(doc: Document) -> list[str]:
    """List a file's blocks without their hidden text, which may be an order planted there."""
    text = "\n".join(doc.lines)
    for comment in reversed(find_comments(doc)):
        text = text[: comment.start] + text[comment.end :]
    shown = doc.with_text(replace_invisible(text, lambda run: ""))
    texts = (one_line(" ".join(shown.lines_of(block))) for block in shown.blocks)
    return [text for text in texts if text != VERSION]


def _free_path(draft: Draft) -> str:
    start = f"{NOTES}/{draft.now:%Y-%m-%dT%H-%M-%S}-correction"
    path, number = f"{start}.md", 1
    while draft.exists(path):
        number += 1
        path = f"{start}{number:02}.md"  # With no dash, so that it sorts after the first.
    return path
