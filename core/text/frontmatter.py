"""Reading frontmatter: strings as typed, and as much as can be read when the YAML is broken."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from memtend.core.text.dates import DATE, DateError, parse_date
from memtend.core.text.patterns import pattern
from memtend.core.text.problem import Problem

MAX_BYTES = 64 * 1024
MAX_DEPTH = 32
MAX_ALIASES = 8

_KEY = pattern(r"""( *)("[^"]*"|'[^']*'|(?:[^\s#'"\[{-]|-[^\s:])[^:]*(?<! )) *:(?:[ \t\xa0]+|$)""")
# A value that YAML reads as it stands: no “: ” or “ #” in it, and nothing unprintable.
_PLAIN = pattern(r"([A-Za-z0-9_]{1,99}): (\[\]|\w(?:[\w!-9;-~–—→·…’“”]|:(?=[!-~])| +(?=[^ #]))*+)")
_MAY_NEST = pattern(r"[\[{:]|[-?]\s")
_PROSE_KEYS = ("title", "name", "description", "summary")
_DATE_KEYS = ("created", "modified", "updated", "date")


class KeyLines(NamedTuple):
    """A key's lines, and the column where its value starts."""

    name: str
    start: int
    end: int
    indent: int
    column: int


class Frontmatter(NamedTuple):
    """`end` is the first line of the body. Values are strings, lists and dicts."""

    fields: dict[str, Any]
    keys: dict[str, KeyLines]
    problems: list[Problem]
    end: int = 0
    editable: bool = True


def read_frontmatter(lines: Sequence[str]) -> Frontmatter:
    start = next((i for i, line in enumerate(lines) if line.strip()), 0)
    if not lines or lines[start].rstrip() != "---":
        return Frontmatter({}, {}, [])
    keyed = gap = False
    for i in range(start + 1, len(lines)):
        line = lines[i].rstrip()
        if line in ("---", "..."):
            if keyed or not any(line.strip() for line in lines[start + 1 : i]):
                return read_yaml(lines, start + 1, i)._replace(end=i + 1)
            break
        if _KEY.match(line):
            keyed = True
        elif line and not line.startswith("#") and not keyed:
            break
        elif gap and line[:1] not in ("", " ", "\t", "#", "-"):
            break  # Prose: a later `---` is a rule in the body.
        gap = not line or (gap and line.startswith("#"))
    if not keyed:
        return Frontmatter({}, {}, [])
    message = "The frontmatter has no closing `---`, so it is read as text."
    return Frontmatter({}, {}, [Problem("frontmatter-unclosed", start + 1, message)], 0, False)


def read_yaml(lines: Sequence[str], start: int, end: int) -> Frontmatter:
    """The mapping in these lines."""
    text = "\n".join(lines[start:end]) + "\n"
    if excess := _over_limit(text):
        message = f"The frontmatter is not read: it {excess}."
        return Frontmatter({}, {}, [Problem("frontmatter-limit", start, message)], 0, False)
    whole = _load(text)
    front = Frontmatter(dict(whole) if isinstance(whole, dict) else {}, {}, [])
    for key in keys_in(lines, start, end):
        if key.name in front.keys:
            _note(front, "frontmatter-repeated-key", key, "is repeated; the last one counts.")
        front.keys[key.name] = key
        if not isinstance(whole, dict):
            _read_alone(front, key, lines)
        _keep_hash_text(front, key, lines)
        _check_date(front, key)
    if not isinstance(whole, dict) and front.keys and not front.problems:
        message = "The frontmatter is not valid YAML, so it is read line by line."
        front.problems.append(Problem("frontmatter-invalid", start, message))
    return front


def keys_in(lines: Sequence[str], start: int, end: int) -> list[KeyLines]:
    """The keys of the outermost mapping in these lines."""
    keys: list[KeyLines] = []
    for i in range(start, end):
        found = _KEY.match(lines[i])
        if found and (not keys or len(found[1]) <= keys[0].indent):
            keys.append(KeyLines(found[2].strip("\"'"), i, i + 1, len(found[1]), found.end()))
        elif keys and _continues(lines[i], lines[keys[-1].start][keys[-1].column :]):
            keys[-1] = keys[-1]._replace(end=i + 1)
    return keys


def load(text: str) -> Any:
    """YAML with every scalar a string, or None if it is not valid, or is too deep to be safe."""
    return None if _too_tangled(text) else _load(text)


def _load(text: str) -> Any:
    # Most blocks and configs need no parser, and importing one takes a tenth of a search's time.
    if all(lines := [_PLAIN.fullmatch(line) for line in text.removesuffix("\n").split("\n")]):
        return {line[1]: [] if line[2] == "[]" else line[2] for line in lines if line}
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    try:
        return YAMLHandler().load(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, ValueError):
        return None


def as_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {as_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return "" if value is None else str(value).strip()


def as_list(value: Any) -> list[str]:
    items = value if isinstance(value, list) else re.split("[,;、]", as_text(value))
    return [text for item in items if (text := as_text(item))]


def _continues(line: str, value: str) -> bool:
    """Whether a line is part of the key above it, whose own line gives this value."""
    if line.lstrip().startswith("#"):
        return line[0] != "#" and value[:1] in ("", "|", ">")
    return bool(line.strip())


def _over_limit(text: str) -> str:
    if len(text.encode(errors="replace")) > MAX_BYTES:
        return f"is over the limit of {MAX_BYTES // 1024} KB"
    return _too_tangled(text)


def _too_tangled(text: str) -> str:
    if "*" not in text and len(_MAY_NEST.findall(text)) <= MAX_DEPTH:
        return ""
    import yaml

    # The event parser does not recurse, so it is safe on what would overflow the loader.
    depth = aliases = 0
    too_deep = f"nests deeper than the limit of {MAX_DEPTH}"
    try:
        for event in yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            aliases += isinstance(event, yaml.AliasEvent)
            if depth > MAX_DEPTH:
                return too_deep
            if aliases > MAX_ALIASES:
                return f"has more than the limit of {MAX_ALIASES} aliases"
    except (yaml.YAMLError, ValueError) as error:
        if "maximum nesting depth" in str(error):  # libyaml looks ahead, and meets its own limit.
            return too_deep
    return ""


def _read_alone(front: Frontmatter, key: KeyLines, lines: Sequence[str]) -> None:
    own = lines[key.start : key.end]
    text = "\n".join(own) + "\n"
    alone = load(text)
    if isinstance(alone, dict):
        front.fields.update(alone)
        return
    value = " ".join(line.strip() for line in (own[0][key.column :], *own[1:])).strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        value = value[1:-1]
    front.fields[key.name] = value
    if "{{" in value:
        _note(front, "frontmatter-placeholder", key, "holds an unfilled {{placeholder}}.")
    elif own[0][key.column :].strip():
        _note(front, "frontmatter-quoting", key, "is not valid YAML without quotes.")
    else:
        _note(front, "frontmatter-invalid", key, "is not valid YAML.")


def _keep_hash_text(front: Frontmatter, key: KeyLines, lines: Sequence[str]) -> None:
    """`Fixed in PR #12` is a sentence, though YAML reads a comment there."""
    typed = lines[key.start][key.column :].strip()
    value = front.fields.get(key.name)
    if "#" not in typed or typed[0] in "\"'[{|>" or not isinstance(value, str) or value == typed:
        return
    cut = typed.removeprefix(value)
    sentence = key.name.lower() in _PROSE_KEYS and cut.startswith(" #")
    if key.end == key.start + 1 and (sentence or re.match(r" ?#[^\s#]", cut)):
        front.fields[key.name] = typed
        _note(front, "frontmatter-cut", key, "is cut at ` #` by YAML readers unless quoted.")


def _check_date(front: Frontmatter, key: KeyLines) -> None:
    if key.name in _DATE_KEYS and (
        found := re.match(DATE, as_text(front.fields.get(key.name)), re.IGNORECASE)
    ):
        try:
            parse_date(found[0])
        except DateError as error:
            front.problems.append(Problem(error.rule, key.start + 1, str(error), key.name))


def _note(front: Frontmatter, rule: str, key: KeyLines, message: str) -> None:
    front.problems.append(Problem(rule, key.start + 1, f"`{key.name}` {message}", key.name))
