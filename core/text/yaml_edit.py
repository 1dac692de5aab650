"""Changing one YAML key. Only that key's lines are rendered: dumping a block would restyle it."""

import io
import re
from collections.abc import Sequence
from typing import Any

from memtend.core.text.diff import Hunk
from memtend.core.text.frontmatter import KeyLines, keys_in, load, read_yaml


class Bare(str):
    """A date, number or boolean: it is not quoted, unless the value that it replaces was."""


def set_key(lines: Sequence[str], start: int, end: int, path: Sequence[str], value: Any) -> Hunk:
    """The edit that sets a key, nested by `path`, among these lines. None removes it."""
    keys = keys_in(lines, start, end)
    key = next((key for key in reversed(keys) if key.name == path[0]), None)
    if key and path[1:] and not lines[key.start][key.column :].partition("#")[0].strip():
        if keys_in(lines, key.start + 1, key.end):
            return set_key(lines, key.start + 1, key.end, path[1:], value)
    elif key and path[1:]:
        inline = load("\n".join(lines[key.start : key.end])) or {}
        if isinstance(siblings := inline.get(key.name), dict):
            pairs = {**siblings, path[1]: value}.items()
            path, value = path[:1], {name: item for name, item in pairs if item is not None}
    if value is None:
        return Hunk(key.start, key.end, ()) if key else Hunk(end, end, ())
    for name in reversed(path[1:]):
        value = {name: value}
    if key is None:
        indent = " " * keys[0].indent if keys else ""
        return Hunk(end, end, tuple(indent + line for line in render(path[0], value)))
    return Hunk(key.start, key.end, tuple(_rewritten(lines, key, value)))


def render(name: str, value: Any, quote: str = "", flow: bool = True) -> list[str]:
    from ruamel.yaml import YAML

    if isinstance(value, Bare) and quote not in ("'", '"'):
        return [f"{render(name, 0)[0][:-1]}{value}"]
    dumper = YAML()
    dumper.width = 1 << 30
    dumper.indent(mapping=2, sequence=4, offset=2)
    out = io.StringIO()
    dumper.dump({_styled(name, "", flow): _styled(value, quote, flow)}, out)
    return out.getvalue().rstrip("\n").split("\n")


def _rewritten(lines: Sequence[str], key: KeyLines, value: Any) -> list[str]:
    first, *rest = lines[key.start : key.end]
    typed = first[key.column :]
    if isinstance(value, list) and rest and not typed.strip():
        old = load("\n".join(rest))
        marker = re.match(r"\s*- ", rest[-1])
        if marker and isinstance(old, list) and value[: len(old)] == old:
            added = render("k", value[len(old) :], flow=False)[1:]
            return [first, *rest, *(marker[0] + line.lstrip()[2:] for line in added)]
    quote = typed.lstrip("[")[:1]
    new = [" " * key.indent + line for line in render(key.name, value, quote, not rest)]
    if not read_yaml(lines, key.start, key.end).problems:  # Or ` #` may be part of the value.
        new[0] += _comment(first)
    return new


def _comment(line: str) -> str:
    whole = load(line)
    starts = (found.start() for found in re.finditer(r"(?<!\s)\s+#", line))
    return next((line[at:] for at in starts if whole and load(line[:at]) == whole), "")


def _styled(value: Any, quote: str, flow: bool) -> Any:
    from ruamel.yaml.comments import CommentedSeq
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString, SingleQuotedScalarString

    if isinstance(value, dict):
        return {name: _styled(item, quote, flow) for name, item in value.items()}
    if isinstance(value, list):
        items = CommentedSeq(_styled(item, quote, flow) for item in value)
        if flow:
            items.fa.set_flow_style()
        return items
    if not isinstance(value, str):
        return value
    value = str(value)  # ruamel cannot dump a subclass.
    if quote == "'" and value.isprintable():
        return SingleQuotedScalarString(value)
    return DoubleQuotedScalarString(value) if quote == '"' or _needs_quotes(value) else value


def _needs_quotes(text: str) -> bool:
    """Whether YAML 1.1 or 1.2 would read the bare text as something else."""
    retyped = r"y|n|yes|no|on|off|true|false|null|~|=|<<|[-+.]*(inf|nan)|[-+.]?\d[\w.:+-]*"
    return bool(
        re.fullmatch(retyped, text, re.IGNORECASE)
        or re.match(r"\d{4}-\d\d?-\d\d?\s+\d", text)
        or not text.isprintable()
        or "?" in text  # Ends a plain scalar within a one-line list, for libyaml.
        or load(f"k: {text}") != {"k": text}
    )
