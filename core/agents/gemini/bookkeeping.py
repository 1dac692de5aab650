"""The rows of a Gemini CLI index. They have no fixed form, so any mention of a file lists it."""

import posixpath
import re
from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.finding import Finding
from memtend.core.layouts.shared.listed_entries import read_index
from memtend.core.layouts.shared.memory_index import MemoryIndex


class GeminiIndex(MemoryIndex):
    def findings(self, context: CheckContext) -> Iterator[Finding]:
        index = read_index(context.view)
        for finding in super().findings(context):
            name = rf"(?<![\w.-]){re.escape(posixpath.basename(finding.path))}"
            if finding.rule != "not-indexed" or not (index and re.search(name, index.text)):
                yield finding
