"""Where our own data lives: never in a store, for stores get synced and cloned."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from memtend.core.storage import home_paths
from memtend.core.storage.spelling import spelled
from memtend.core.text.card import digest
from memtend.core.text.names import same_name


class AppDirs(NamedTuple):
    cache: Path  # Disposable.
    state: Path  # Versioned and kept.
    config: Path
    home: Path  # The user's home folder.

    @classmethod
    def under(cls, folder: Path) -> "AppDirs":
        return cls(folder / "cache", folder / "state", folder / "config", Path.home())

    @classmethod
    def from_environment(cls) -> "AppDirs":
        if folder := os.environ.get("MEMTEND_HOME"):
            return cls.under(Path(folder).expanduser().absolute())
        from platformdirs import PlatformDirs

        dirs = PlatformDirs("memtend", appauthor=False)
        return cls(dirs.user_cache_path, dirs.user_state_path, dirs.user_config_path, Path.home())

    def cache_of(self, root: Path) -> Path:
        return self.cache / "stores" / self._id_of(root)

    def state_of(self, root: Path) -> Path:
        return self.state / "stores" / self._id_of(root)

    def abbreviate(self, path: Path) -> str:
        return home_paths.abbreviate(path, self.home)

    def _id_of(self, root: Path) -> str:
        """A hash of the root, unless the store's only journal was begun under another spelling."""
        stores, own = self.state / "stores", digest(os.fsencode(root))[:16]
        if os.path.isdir(stores / own / "journal"):
            return own
        for journal in sorted(stores.glob("*/journal")):
            old = recorded_root(journal.parent)
            if old and same_name(str(old), str(root)) and spelled(old) == root:
                return journal.parent.name
        return own


def recorded_root(state: Path) -> Path | None:
    """Read which store a folder of our state is for."""
    try:
        return Path(json.loads((state / "store.json").read_bytes())["root"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
