"""How an entry's fields, such as its type and tags, are written."""

from typing import Any, Literal, NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.text import edits
from memtend.core.text.document import Document


class FieldStyle(NamedTuple):
    # A new field is a frontmatter key, or a `**Name:** value` line under the title.
    form: Literal["frontmatter", "labels", "none"] = "frontmatter"
    tags: str = "tags"  # The name of the field that holds the tags.
    computed: tuple[str, ...] = ()  # The bookkeeping sets these, so a merge leaves them alone.

    def require(self, doc: Document) -> None:
        """Refuse, if entries have no fields in this layout."""
        if self.form == "none":
            raise MemtendError(f"{doc.path} has no fields: its agent would read one as a fact.")

    def set(self, doc: Document, name: str, value: Any) -> Document:
        """Set a field where it stands, or add it in this form. None removes it."""
        self.require(doc)
        return edits.set_field(doc, name, value, as_label=self.form == "labels")
