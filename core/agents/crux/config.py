"""The config file. A bad value is named in `problems`, and its default applies."""

import json
import os
import posixpath
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from memtend.core.text.encoding import decode

FILE = ".crux/crux-memories.json"
TYPES = ["core", "redflag", "goal", "learning", "idea", "archived"]
DEFAULTS: dict[str, Any] = {
    "storage": {
        "memoriesDir": "memories",
        "agentMemoriesDir": "memories/agents",
        "indexFile": ".crux/memory-index.yml",
        "compressionSourceArchive": ".ai-ignored/memories/sources",
    },
    "sizeUnit": "lines",
    "maxMemorySize": 1000,
    "maxConsolidatedSize": 2000,
    "typePriority": TYPES,
    "typeTransitions": {
        "idea": {"promoteAt": 5, "promoteTo": "learning"},
        "learning": {"promoteAt": 15, "promoteTo": "core"},
        "redflag": {"promoteAt": 10, "promoteTo": "core"},
    },
    "demoteAfterDaysUnreferenced": 90,
    "archiveAfterDaysUnreferenced": 180,
    "referenceTracking": {
        "enabled": True,
        "trackingDir": ".crux/reference-tracking",
        "maxReferencesStored": 10,
        "promotionToRuleThreshold": 30,
    },
}
_MISSING = object()


class Config:
    def __init__(self, root: Path, data: bytes | None) -> None:
        self.problems: list[str] = []
        self.unparsed = ""  # Why none of it could be read, if so.
        self._root, whole = root, self._parsed(data)
        self._given = whole.get("cruxMemories")
        self.enabled = not whole or _flag(whole.get("flags"), "enableMemories")
        self.memories = self._path("storage.memoriesDir")
        self.agents = self._path("storage.agentMemoriesDir")
        self.index = self._path("storage.indexFile")
        self.originals = self._path("storage.compressionSourceArchive")
        self.trackers = self._path("referenceTracking.trackingDir")
        self.tracking = str(self._value("referenceTracking.enabled")).lower() != "false"
        self.most_references = self._number("referenceTracking.maxReferencesStored")
        self.rule_after = self._number("referenceTracking.promotionToRuleThreshold")
        self.demote_after = self._number("demoteAfterDaysUnreferenced")
        self.archive_after = self._number("archiveAfterDaysUnreferenced")
        self.unit = self._unit()
        self.most = self._number("maxMemorySize")
        self.most_consolidated = self._number("maxConsolidatedSize")
        self.types = self._types()
        self._promotions = {kind: self._promotion(kind) for kind in self.types}

    def promotion(self, kind: str) -> tuple[str, int] | None:
        """The type above this one, and the strength that earns it."""
        return self._promotions.get(kind)

    def rank(self, kind: str) -> int:
        return self.types.index(kind) if kind in self.types else len(self.types)

    def _parsed(self, data: bytes | None) -> dict[str, Any]:
        try:
            whole = {} if data is None else json.loads(decode(data))
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            self.unparsed = f"is not valid JSON at {where}"
            self.problems.append(f"It {self.unparsed}, so the defaults apply.")
            return {}
        except (ValueError, RecursionError):
            whole = None
        if isinstance(whole, dict):
            return whole
        self.unparsed = "is not a JSON object"
        self.problems.append(f"It {self.unparsed}, so the defaults apply.")
        return {}

    def _value(self, key: str) -> Any:
        value = _look_up(self._given, key)
        return _look_up(DEFAULTS, key) if value is _MISSING else value

    def _default(self, key: str, wanted: str) -> Any:
        default = _look_up(DEFAULTS, key, 0)
        self.problems.append(f"`{key}` must be {wanted}. Using {default}.")
        return default

    def _number(self, key: str) -> int:
        good = re.fullmatch(r"([1-9][0-9]{0,8})(?:\.0)?", str(self._value(key)).strip())
        return int(good[1] if good else self._default(key, "a number above 0"))

    def _unit(self) -> str:
        unit = str(self._value("sizeUnit")).strip().lower()
        return unit if unit in ("lines", "bytes") else self._default("sizeUnit", "lines or bytes")

    def _promotion(self, kind: str) -> tuple[str, int] | None:
        key = f"typeTransitions.{kind}.promote"
        if (to := self._value(f"{key}To")) not in self.types:
            return None
        unset = self._value(f"{key}At") in (_MISSING, None, 0)
        return to, 0 if unset else self._number(f"{key}At")

    def _path(self, key: str) -> str:
        value = self._value(key)
        text = value.strip().replace("\\", "/") if isinstance(value, str) else ""
        if is_inside(self._root, path := posixpath.normpath(text)):
            return path
        return str(self._default(key, "a path inside the project"))

    def _types(self) -> list[str]:
        types = self._value("typePriority")
        names = types if isinstance(types, list) else []
        if names and all(isinstance(n, str) and re.fullmatch(r"[\w-]+", n) for n in names):
            return list(dict.fromkeys([*names, "archived"]))
        return list(self._default("typePriority", "a list of types"))


@lru_cache(maxsize=8)
def read_config(root: Path, data: bytes | None) -> Config:
    return Config(root, data)


def is_inside(root: Path, path: str) -> bool:
    """Whether this is a part of the project: not the whole of it, and no link out of it."""
    if not path.isprintable() or posixpath.isabs(path) or {"..", ".git"} & set(path.split("/")):
        return False
    return Path(os.path.realpath(root)) in Path(os.path.realpath(root / path)).parents


def starter() -> str:
    whole = {"flags": [{"enableMemories": "true"}], "cruxMemories": DEFAULTS}
    return json.dumps(whole, indent=2) + "\n"


def _look_up(value: Any, key: str, absent: Any = _MISSING) -> Any:
    for name in key.split("."):
        if not isinstance(value, dict):
            return absent
        value = value.get(name, absent)
    return value


def _flag(flags: Any, name: str) -> bool:
    """Real files have a list of one-key objects, and the format's documents a map."""
    maps = flags if isinstance(flags, list) else [flags]
    return any(str(_look_up(one, name)).lower() == "true" for one in maps)
