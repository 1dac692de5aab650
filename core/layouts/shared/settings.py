"""A store's settings. The keys are Clawic's; other layouts have the defaults."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, NamedTuple

from memtend.core.text.encoding import decode, split_lines
from memtend.core.text.frontmatter import KeyLines, as_list, as_text, read_yaml
from memtend.core.text.problem import Problem


class Settings(NamedTuple):
    index_split_at: int = 100
    entry_max_lines: int = 200
    delete_policy: str = "confirm"
    recall_citations: bool = True
    sync_from_builtin: bool = False
    excluded_topics: tuple[str, ...] = ()
    inbox_enabled: bool = True
    maintenance_cadence: str = "weekly"
    search_backend: str = "grep"
    file: str = ""
    problems: tuple[Problem, ...] = ()


def _number(low: int, high: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        text = as_text(value)
        if not text.isdecimal() or len(text) > 9 or not low <= int(text) <= high:
            raise ValueError(f"a number from {low} to {high}")
        return int(text)

    return read


def _one_of(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        word = "-".join(as_text(value).lower().replace("_", " ").split())
        if word not in choices:
            raise ValueError(" or ".join(choices))
        return word

    return read


def _switch(value: Any) -> bool:
    word = as_text(value).lower()
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError("true or false")
    return word in ("true", "yes", "on")


def _topics(value: Any) -> tuple[str, ...]:
    if isinstance(value, dict):
        raise ValueError("a list")
    # An unclosed list still counts.
    listed = value.strip("[]") if isinstance(value, str) else value
    return () if value in ("null", "~") else tuple(as_list(listed))


READERS: dict[str, Callable[[Any], Any]] = {
    "index_split_at": _number(25, 250),
    "entry_max_lines": _number(100, 500),
    "delete_policy": _one_of("confirm", "direct"),
    "recall_citations": _switch,
    "sync_from_builtin": _switch,
    "excluded_topics": _topics,
    "inbox_enabled": _switch,
    "maintenance_cadence": _one_of("weekly", "monthly", "on-demand"),
    "search_backend": _one_of("grep", "semantic"),
}


@lru_cache(maxsize=8)
def read_settings(file: str, data: bytes) -> Settings:
    """Parse a config file. A bad value is named in `problems`, and its default applies."""
    lines = [line.replace("\t", " ").replace("\xa0", " ") for line in split_lines(decode(data))]
    stray = {
        row: _malformed_setting(line) for row, line in enumerate(lines) if _malformed_setting(line)
    }
    # YAML would take a malformed line for more of the value above it.
    yaml = read_yaml(["" if i in stray else line for i, line in enumerate(lines)], 0, len(lines))
    values: dict[str, Any] = {}
    problems = [] if file.endswith(".md") else list(map(_as_config_problem, yaml.problems))
    for key in yaml.keys.values():
        name, value = _normalize_key(key.name), yaml.fields.get(key.name)
        if name not in READERS:
            problems += _misspelling_problems(key)
            continue
        try:
            values[name] = READERS[name](value.partition(" #")[0] if type(value) is str else value)
        except ValueError as wanted:
            default = Settings._field_defaults[name]
            shown = "none" if default == () else str(default).lower()
            message = f"`{name}` is “{as_text(value)}”, and must be {wanted}. Using {shown}."
            problems.append(Problem("config", key.start + 1, message, name))
    read = {_normalize_key(name) for name in yaml.keys}
    for row, line in enumerate(lines):
        name = stray.get(row) or _normalize_key(line.partition(":")[0])
        if row in stray or (name in READERS and name not in read):
            message = f"`{name}` is not read. Write it as `{name}: value`, at the start of a line."
            problems.append(Problem("config", row + 1, message, name))
    return Settings(**values, file=file, problems=tuple(problems))


def _as_config_problem(problem: Problem) -> Problem:
    message = problem.message.replace("The frontmatter", "The file")
    return problem._replace(rule="config", line=max(problem.line, 1), message=message)


def _normalize_key(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())


def _malformed_setting(line: str) -> str:
    """The setting, if the line gives one as `name = value` or `name:value`."""
    found = re.match(r"([\w -]+)(?:[=：]|:\S)", line)
    name = _normalize_key(found[1]) if found else ""
    return name if name in READERS else ""


def _misspelling_problems(key: KeyLines) -> list[Problem]:
    """Report a key that is close to one of ours. Any other unknown key may be another tool's."""
    return [
        Problem("config", key.start + 1, f"`{key.name}` is not read. Is it `{name}`?", key.name)
        for name in get_close_matches(_normalize_key(key.name), READERS, 1, 0.85)
    ]
