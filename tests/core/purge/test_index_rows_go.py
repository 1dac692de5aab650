"""A purge takes an index row by the rule that every other action follows."""

import pytest

from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from support import text

TABLE = "| Topic | Notes |\n|---|---|\n"


@pytest.mark.parametrize(
    ("line", "goes"),
    [
        ("- [Zed Quux](zed-quux.md) — lent us wax", True),
        ("- [Zed Quux](zed-quux.md) — lent us wax for the [kiln](kiln.md)", True),
        ("- [Zed Quux](zed-quux.md) — a friend · [Kiln](kiln.md) — no wax in it", False),
        ("- [Zed Quux](zed-quux.md) — a friend\nNever burn wax indoors.", False),
        (f"{TABLE}| [Zed Quux](zed-quux.md) | lent us wax |", True),
        (f"{TABLE}| Never burn wax indoors | So says [Zed Quux](zed-quux.md) too |", False),
    ],
)
def test_only_their_own_row_goes_whole(open_store, line, goes):
    files = {"zed-quux.md": "# Zed Quux\n", "kiln.md": "# Kiln\n", "MEMORY.md": f"{line}\n"}
    broker = open_store(files, "plain")
    broker.apply(purge(broker.view, survey(broker.view, Subject("Zed Quux"))))
    left = text(broker, "MEMORY.md")
    assert ("wax" not in left) == goes and "quux" not in left.lower()
