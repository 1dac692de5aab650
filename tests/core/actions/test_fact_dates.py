"""A fact that is added or superseded with a date of its own."""

import pytest

from memtend.core.actions.facts import add, supersede
from memtend.core.errors import MemtendError
from support import text


def test_an_added_fact_has_the_date(open_store):
    store = open_store({"kiln.md": "# Kiln\n\n- Holds forty mugs\n"})
    store.apply(add(store.view, "kiln", "Relined", date="3 March 2025"))
    assert text(store, "kiln.md").endswith("mugs\n- 2025-03-03 · stated · Relined\n")


@pytest.mark.parametrize(
    ("date", "cause"), [("soon", "is not a date"), ("03/04/2025", "more than one way")]
)
def test_a_bad_date_is_refused(open_store, date, cause):
    store = open_store({"kiln.md": "# Kiln\n"})
    with pytest.raises(MemtendError, match=cause):
        add(store.view, "kiln", "Relined", date=date)


def test_a_date_is_not_dropped_where_it_has_no_place(open_store):
    store = open_store({"kiln.md": "# Kiln\n\n```\nfire --cone 6\n```\n"})
    with pytest.raises(MemtendError, match="no date of its own"):
        supersede(store.view, "kiln", "cone 6", "fire --cone 8", date="2025-03-03")
