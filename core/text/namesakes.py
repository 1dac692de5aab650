"""Choosing among the files that go by one name."""

import posixpath
from collections.abc import Iterable

from memtend.core.text.card import Card
from memtend.core.text.names import caseless, folder_of, name_key, without_suffix


class _Nearest:
    """Files of which a link takes the one in its own folder, or else the one nearest the root."""

    def __init__(self) -> None:
        self._by_folder: dict[str, str] = {}

    def add(self, path: str) -> None:
        self._by_folder.setdefault(folder_of(path), path)

    def seen_from(self, folder: str) -> str | None:
        return self._by_folder.get(folder) or next(iter(self._by_folder.values()), None)


class Namesakes:
    """The files that share a name key, in tables: a look-up is as quick for thousands as for one.

    Every look-up ignores case and Unicode form. `here` is the folder of the file that asks.
    """

    def __init__(self, key: str, cards: Iterable[Card]) -> None:
        self._paths: dict[str, str] = {}
        self._by_ending: dict[str, _Nearest] = {}
        self._by_title: dict[str, _Nearest] = {}
        self._named_loosely = _Nearest()
        for card in sorted(cards, key=lambda card: (card.path.count("/"), card.path)):
            self._paths.setdefault(caseless(card.path), card.path)
            parts = caseless(without_suffix(card.path)).split("/")
            for start in range(len(parts)):
                self._by_ending.setdefault("/".join(parts[start:]), _Nearest()).add(card.path)
            for name in card.names:
                self._by_title.setdefault(caseless(name), _Nearest()).add(card.path)
            if key in map(name_key, (card.path, *card.names)):  # An index has its folder's too.
                self._named_loosely.add(card.path)

    def at(self, path: str) -> str | None:
        """Find the file at this path."""
        return self._paths.get(caseless(path))

    def find(self, name: str, here: str, *, titles: bool = False) -> str | None:
        """Find a file by the end of its path. With `titles`, also by a title or any spelling."""
        name = without_suffix(name)
        path = name.strip("/")
        if name.startswith("."):
            path = posixpath.normpath(posixpath.join(here, name))
        found = self.at(f"{path}.md") if name.startswith((".", "/")) else None
        found = found or self._by_ending.get(caseless(path), _Nearest()).seen_from(here)
        if found or not titles:
            return found
        found = self._by_title.get(caseless(name), _Nearest()).seen_from(here)
        return found or (None if "/" in name else self._named_loosely.seen_from(here))
