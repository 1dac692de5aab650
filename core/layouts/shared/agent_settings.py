"""Reading what an agent's program writes: its settings in JSON5, TOML or YAML, and its output."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from memtend.core.errors import Unreadable
from memtend.core.storage.folder import read
from memtend.core.text.encoding import decode, well_formed
from memtend.core.text.frontmatter import load

_LARGEST_BYTES = 2**20


def read_agent_settings(file: Path) -> dict[str, Any]:
    """Parse a settings file. A missing one is empty, and a broken one raises Unreadable."""
    text = decode(read(file.parent, file.name, _LARGEST_BYTES) or b"")
    if not text.strip():
        return {}
    try:
        if file.suffix == ".toml":
            import tomllib

            settings = tomllib.loads(text)
        elif file.suffix == ".yaml":
            settings = load(text)
        else:
            settings = _parse_json5(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"{file.name} cannot be parsed: {error}.") from None
    if not isinstance(settings, dict):
        raise Unreadable(f"{file.name} is not a table of settings.")
    return settings


def settings_if_readable(file: Path) -> dict[str, Any]:
    """For finding stores, where a broken file counts as one that sets nothing."""
    try:
        return read_agent_settings(file)
    except Unreadable:
        return {}


def setting(settings: object, *keys: str) -> Any:
    """Look up a nested value. It is None if a key is missing, or is not in a table."""
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings


def as_count(value: object, default: int, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return default
    return int(value) if least <= value < 2**63 else default


def as_strings(value: object) -> list[str]:
    """Read a setting that is one string or a list of them."""
    values = value if isinstance(value, list) else [value]
    return [well_formed(one).strip() for one in values if isinstance(one, str) and one.strip()]


def _parse_json5(text: str) -> Any:
    import pyjson5

    try:
        return pyjson5.decode(text)
    except pyjson5.Json5Exception as error:
        raise ValueError(error.message) from None


def json_objects(output: str) -> list[dict[str, Any]]:
    """The JSON objects that start a line of a program's output. It may print warnings too."""
    decoder, found = json.JSONDecoder(), []
    for start in re.finditer(r"(?m)^\{", output):
        with suppress(ValueError, RecursionError):
            found.append(decoder.raw_decode(output, start.start())[0])
    return found
