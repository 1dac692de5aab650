"""The places in a file where no heading or lead-in gives a new line a meaning of its own."""

from itertools import takewhile

from memtend.core.text.dates import DATE
from memtend.core.text.document import Document, Section
from memtend.core.text.markers import is_promoted
from memtend.core.text.names import words
from memtend.core.text.outline import Node, outline
from memtend.core.text.patterns import pattern

_PLAIN_HEADINGS = {
    *("facts", "notes", "observations", "inbox", "unsorted", "misc"),
    *("memory", "memories", "promoted"),
}
_TIMES = pattern(rf"(?i)[(\[]?(?:{DATE}|\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?: UTC)?)[)\]]?")


def is_neutral(heading: str) -> bool:
    """Whether a heading says nothing of the lines under it, or only when they were written."""
    said = " ".join(words(without_times(heading)))
    return not said or said in _PLAIN_HEADINGS


def without_times(heading: str) -> str:
    return " ".join(_TIMES.sub("", heading).split()).strip("—–-·:,| ")


def neutral_row(doc: Document) -> int | None:
    """Where a new line goes: under the last neutral heading, or else above all headings.

    None if a file is all in sections that each say something, and so needs a new one.
    """
    root = outline(doc)
    place = _last_neutral_section(root)
    titles = [str(node.key) for node in root.children if node.kind == "section"]
    has_subjects = any(title != "history" and not is_promoted(title) for title in titles)
    has_own_list = any(node.kind in ("bullet", "marked") for node in root.children)
    return None if place is root and has_subjects and not has_own_list else _last_row(place)


def neutral_row_in(doc: Document, section: Section) -> int:
    root = outline(doc)
    nodes = (node for node in root.walk() if node.kind == "section" and node is not root)
    return _last_row(next((node for node in nodes if node.start == section.start), root))


def _last_row(section: Node) -> int:
    """As low in a section as can be, but above its bold titles and its last lead-ins."""
    own = list(takewhile(lambda node: node.kind not in ("section", "title"), section.children))
    while own and own[-1].kind in ("lead-in", "rule", "definition"):
        own.pop()
    return own[-1].end if own else section.body


def _last_neutral_section(section: Node) -> Node:
    for child in reversed(section.children):
        if child.kind == "section" and is_neutral(str(child.key)):
            return _last_neutral_section(child)
    return section
