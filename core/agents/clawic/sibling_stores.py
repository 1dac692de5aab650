"""The stores of other Clawic skills, which lie beside this one and own their subjects."""

import os
import re
from pathlib import Path

from memtend.core.text.links import links_in

_FILE = "memory.md"
_HINT = re.compile(r"(?:\.\.|.*/clawic/data)/([\w-]+)/(?:[\w-]+\.md)?", re.IGNORECASE)
_SUBJECTS = {
    "dog": r"(?:the|my|our) (?:dog|puppy)",
    "cat": r"(?:the|my|our) (?:cat|kitten)",
    "garden": r"(?:the|my|our) (?:garden|greenhouse|seedlings|raised beds?)|houseplants?",
    "family": r"(?:the|my|our) (?:household|kids)|school run",
    "couple": r"our anniversary|date night",
    "kanban": r"kanban",
    "coding": r"cod(?:e|ing)[ -]style",
}


def external_file(root: Path, text: str) -> Path | None:
    """Return the sibling store's file that a text belongs in, if there is exactly one.

    An arrow link decides, wherever it points. Without one, the words must name a single subject.
    """
    if arrows := [link.target for link in links_in(text, 0) if link.kind == "arrow"]:
        names = [found[1] for found in map(_HINT.fullmatch, arrows) if found]
    else:
        names = [n for n, signs in _SUBJECTS.items() if re.search(rf"\b(?:{signs})\b", text, re.I)]
    names = [name for name in names if name != root.name and os.path.isdir(root.parent / name)]
    return root.parent / names[0] / _FILE if len(names) == 1 else None
