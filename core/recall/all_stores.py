"""Searching several stores at once."""

from collections.abc import Iterable
from typing import Any

from memtend.core.broker import Broker
from memtend.core.discovery import FoundStore
from memtend.core.errors import MemtendError
from memtend.core.recall.timeline import as_of
from memtend.core.search.hits import Hit
from memtend.core.storage.app_dirs import AppDirs


def search_all(
    stores: Iterable[FoundStore],
    query: str,
    limit: int,
    dirs: AppDirs,
    day: str | None = None,
    **how: Any,
) -> tuple[list[tuple[FoundStore, Hit]], list[str]]:
    """The best hits of all these stores, and why any store could not be searched."""
    hits, problems = [], list[str]()
    for store in stores:
        try:
            with Broker.open(store.root, store.layout, dirs=dirs) as broker:
                past = as_of(broker, day) if day else None
                found = broker.search(query, limit, refresh=False, as_of=past, **how)
                hits += [(store, hit) for hit in found]
                problems += [notice for notice in broker.notices if notice not in problems]
        except MemtendError as error:
            problems.append(f"{store.name}: {error}")
    return sorted(hits, key=lambda pair: -pair[1].score)[: limit or None], problems
