"""After a move or a merge: the places that still hold the old name, and are no link to mend."""

import posixpath
import re
from collections.abc import Iterator

from memtend.core.errors import Unreadable
from memtend.core.plan import Plan
from memtend.core.text.document import Document
from memtend.core.text.link_edits import percent_encode
from memtend.core.text.names import stem, without_suffix
from memtend.core.view import View

_LARGEST_OTHER_FILE = 256 * 1024  # Of those that are not markdown.
_OWN_NAME_FIELDS = ("id", "name", "title", "aliases", "permalink", "node", "originally_at")
_PATH_BEFORE = re.compile(r"[\w%./~-]*$")


def with_old_name_warnings(view: View, plan: Plan, old: str, new: str) -> Plan:
    """Add a warning for each file that will still name `old`, with its lines."""
    pattern = _old_name_pattern(old, new)
    if pattern is None:
        return plan
    after, warnings = view.after(plan), list(plan.warnings)
    for doc in _candidates(after, old):
        rows = dict.fromkeys(_rows_with_name(after, doc, pattern, is_successor=doc.path == new))
        if rows:
            places = ", ".join(f"{doc.path}:{row + 1}" for row in rows)
            warnings.append(f"{old} is still named in {places}.")
    return plan._replace(warnings=tuple(warnings))


def _old_name_pattern(old: str, new: str) -> re.Pattern[str] | None:
    """Match the old name as a file name, a path or a link, but not as a plain word."""
    name = stem(old)
    forms = []
    if "/" in old:
        forms.append(rf"(?<![\w-])(?P<path>{_spelt(without_suffix(old))})(?![\w/-])")
    is_renamed = name.casefold() != stem(new).casefold()
    if is_renamed or "/" not in old:  # At the root, a file's name is its path.
        forms.append(rf"(?<![\w-])(?P<file>{_spelt(posixpath.basename(old))})(?![\w-])")
    if is_renamed:
        loose = r"[\W_]{0,3}".join(map(re.escape, re.findall(r"[^\W_]+", name) or [name]))
        forms.append(rf"(?:\[\[|`|\]\(|\bmem:|memory://|(?<!\S)#){loose}(?=[\]`)|#]|[.,;]?(?!\S))")
        if re.search(r"\w[_-]\w", name) and re.search(r"[^\W\d_]", name):  # As in `old-kiln`.
            forms.append(rf"(?<![\w-]){re.escape(name)}(?![\w-]|\.\w)")
    return re.compile("|".join(forms), re.IGNORECASE) if forms else None


def _spelt(path: str) -> str:
    """Match a path as it is, or as a URL has it."""
    either = (f"(?:{re.escape(char)}|{percent_encode(char, '(?s).')})" for char in path)
    return "".join(either)


def _candidates(view: View, old: str) -> Iterator[Document]:
    """Yield the notes that hold a word of the name, and the store's other small text files."""
    word = max(re.findall(r"[^\W_]+", stem(old)), key=len, default=stem(old))
    yield from view.documents(view.holding(word))
    for path in view.other_files():
        try:
            is_small = (view.root / path).stat().st_size <= _LARGEST_OTHER_FILE
            data = view.read_whole(path) if is_small else None
        except (OSError, Unreadable):
            continue
        if data and b"\0" not in data:
            yield Document(path, data)


def _rows_with_name(
    view: View, doc: Document, pattern: re.Pattern[str], *, is_successor: bool
) -> Iterator[int]:
    skipped = set[int]()
    for name, key in doc.front.keys.items():
        if is_successor and name.lower() in _OWN_NAME_FIELDS:
            skipped.update(range(key.start, key.end))
    for row, line in enumerate(doc.lines):
        for found in pattern.finditer(line):
            if row not in skipped and not _leads_to_a_file(view, doc, row, found):
                yield row


def _leads_to_a_file(view: View, doc: Document, row: int, found: re.Match[str]) -> bool:
    """Tell whether the match is part of a link or a path that works, and so names another file."""
    for link in doc.links:
        start, end = link.target_span
        is_in_target = link.row == row and start < found.end() and found.start() < end
        if is_in_target and view.resolve(doc.path, link.kind, link.target):
            return True
    if found.lastgroup is None:
        return False
    folders = _PATH_BEFORE.search(found.string, max(found.start() - 300, 0), found.start())
    return bool(view.resolve(doc.path, "arrow", (folders[0] if folders else "") + found[0]))
