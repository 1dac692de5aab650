"""A cache of results that took long to work out. Each counts while its inputs are as they were."""

import contextlib
import pickle
import shutil
from pathlib import Path
from typing import Any

from memtend.core.storage import disk
from memtend.core.text.card import digest


class ResultCache:
    """Results are pickled, as the search index is. They may quote notes: a purge erases them."""

    def __init__(self, cache: Path) -> None:
        self._folder = cache / "results"

    def read(self, name: str, inputs: object) -> Any:
        """None if there is no such result, or if it is damaged."""
        try:
            stamp, _, data = (self._folder / name).read_bytes().partition(b"\n")
            return pickle.loads(data) if stamp == _stamp_of(inputs, data) else None
        except (OSError, ImportError, AttributeError, TypeError):
            return None  # Another version may have made it.

    def write(self, name: str, inputs: object, result: object) -> None:
        data = pickle.dumps(result)
        with contextlib.suppress(OSError):  # All must work where nothing can be saved.
            disk.save(self._folder / name, _stamp_of(inputs, data) + b"\n" + data)

    def erase(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(self._folder)


def _stamp_of(inputs: object, data: bytes) -> bytes:
    return digest(ascii(inputs).encode() + data).encode()
