"""Running work off the UI's thread."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from memtend.core.threads import start_detached

T = TypeVar("T")


async def run_detached(work: Callable[[], T]) -> T:
    """Run work that only reads or caches, on a thread that quitting does not wait for."""
    return await asyncio.wrap_future(start_detached(work))
