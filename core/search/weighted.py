"""The Whoosh posting format of a shard. Whoosh pickles it by name, so it stays in this module."""

from collections.abc import Iterator
from typing import Any

from whoosh.formats import Existence


class Weighted(Existence):  # type: ignore[misc]
    """Takes terms that are already analysed and weighed. Without positions, builds are quick."""

    def word_values(
        self, value: list[tuple[str, float]], analyzer: Any, **options: Any
    ) -> Iterator[tuple[str, int, float, bytes]]:
        return ((term, 1, weight, b"") for term, weight in value)
