"""The schema of a shard: a Whoosh field for each kind of passage, with its weight."""

from collections import Counter
from typing import Any

from whoosh.fields import FieldType, Schema
from whoosh.formats import Format

from memtend.core.search.passages import FIELD_WEIGHTS


class TermCounts(Format):  # type: ignore[misc]
    """A posting format for a list of terms from our analyzer. It stores only their weights.

    Whoosh's `Frequency` would make a token of each term again, and store a count that BM25F never
    reads. Shards name this class: if it moves, raise the index's VERSION.
    """

    posting_size = 0

    def word_values(
        self, value: list[str], analyzer: None, **options: Any
    ) -> list[tuple[str, int, float, bytes]]:
        counts = Counter(value)
        return [(term, count, count * self.field_boost, b"") for term, count in counts.items()]


def make_schema() -> Any:
    """It has no positions and no stored text: the ranking reads the best entries from disk."""
    schema = Schema()
    for field, weight in FIELD_WEIGHTS.items():
        schema.add(field, FieldType(TermCounts(field_boost=weight), analyzer=None, scorable=True))
    return schema
