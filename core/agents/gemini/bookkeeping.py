"""The rows of a Gemini CLI index. They have no fixed form, so any mention of a file lists it."""

import posixpath
import re
from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.finding import Finding
from memtend.core.layouts.shared.listed_entries import read_index
from memtend.core.layouts.shared.memory_index import MemoryIndex
from memtend.core.layouts.shared.relink import target_for
from memtend.core.text.document import Document
from memtend.core.text.link_edits import as_label
from memtend.core.text.links import Link
from memtend.core.view import View


class GeminiIndex(MemoryIndex):
    def line(self, view: View, index: Document, doc: Document) -> str:
        row = f"- [{as_label(doc.title)}]({target_for(view, index.path, 'markdown', doc.path)})"
        description = doc.field("description")
        return f"{row} — {description}" if description else row

    def group(self, view: View, index: Document, doc: Document) -> str:
        return ""

    def followed(self, line: str, link: Link, old: Document, doc: Document) -> str:
        was, now = old.field("description"), doc.field("description")
        if was and now and line.endswith(was):
            line = line.removesuffix(was) + now
        return line.replace(f"[{as_label(old.title)}](", f"[{as_label(doc.title)}](", 1)

    def findings(self, context: CheckContext) -> Iterator[Finding]:
        index = read_index(context.view)
        for finding in super().findings(context):
            name = rf"(?<![\w.-]){re.escape(posixpath.basename(finding.path))}"
            if finding.rule != "not-indexed" or not (index and re.search(name, index.text)):
                yield finding
