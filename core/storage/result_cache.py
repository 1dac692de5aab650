"""A cache of results that took long to work out. Each counts while its inputs are as they were."""

import contextlib
import json
import shutil
from pathlib import Path
from typing import Any

from memtend.core.storage import disk
from memtend.core.text.card import digest


class ResultCache:
    """Results are JSON. They may quote the store, so a purge erases them."""

    def __init__(self, cache: Path) -> None:
        self._folder = cache / "results"

    def read(self, name: str, inputs: object) -> Any:
        """None if there is no such result, or if it is damaged."""
        try:
            saved = json.loads((self._folder / f"{name}.json").read_bytes())
            return saved["result"] if saved["inputs"] == _digest_of(inputs) else None
        except (OSError, ValueError, TypeError, KeyError):
            return None

    def write(self, name: str, inputs: object, result: object) -> None:
        saved = {"inputs": _digest_of(inputs), "result": result}
        with contextlib.suppress(OSError):  # All must work where nothing can be saved.
            disk.save(self._folder / f"{name}.json", json.dumps(saved).encode())

    def erase(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(self._folder)


def _digest_of(inputs: object) -> str:
    return digest(ascii(inputs).encode())
