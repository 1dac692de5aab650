"""Opening and searching several stores at once."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from memtend.core.broker import Broker
from memtend.core.discovery import FoundStore, name_of
from memtend.core.errors import MemtendError
from memtend.core.recall.timeline import as_of
from memtend.core.search.hits import Hit
from memtend.core.storage.app_dirs import AppDirs


@contextmanager
def opened(stores: Iterable[FoundStore], dirs: AppDirs) -> Iterator[tuple[list[Broker], list[str]]]:
    """The stores that can be opened, and why any cannot."""
    with ExitStack() as stack:
        brokers, problems = [], []
        for store in stores:
            try:
                brokers.append(
                    stack.enter_context(Broker.open(store.root, store.layout, dirs=dirs))
                )
            except MemtendError as error:
                problems.append(f"{store.name}: {error}")
        yield brokers, problems


def search_all(
    brokers: Iterable[Broker], query: str, limit: int, day: str | None = None, **how: Any
) -> tuple[list[tuple[Broker, Hit]], list[str]]:
    """The best hits of all these stores, and why any store could not be searched."""
    hits, problems = [], list[str]()
    for broker in brokers:
        try:
            past = as_of(broker, day) if day else None
            found = broker.search(query, limit, refresh=False, as_of=past, **how)
            hits += [(broker, hit) for hit in found]
            problems += [notice for notice in broker.notices if notice not in problems]
        except MemtendError as error:
            problems.append(f"{name_of(broker.layout, broker.dirs)}: {error}")
    return sorted(hits, key=lambda pair: -pair[1].score)[: limit or None], problems
