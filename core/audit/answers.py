"""Reading an agent's answer into Proposals. Only its form is checked here."""

import json
import re
from collections.abc import Iterator
from typing import Any, get_args

from memtend.core.errors import MemtendError
from memtend.core.storage.proposals import Citation, Edit, Proposal, Verdict
from memtend.core.text.encoding import well_formed
from memtend.core.text.invisible import find_invisible
from memtend.core.text.names import one_line
from memtend.core.text.secrets import BULLET

MOST_BYTES = 1024 * 1024
MOST_AT_ONCE = 200
_MOST_EDITS, _MOST_EVIDENCE = 40, 10
_LONGEST = {"why": 1000, "quote": 4000, "text": 4000, "replaces": 4000, "title": 100}
_LONGEST_PATH = 400
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_LINE_NUMBER = re.compile(r"([1-9][0-9]{0,6})(?:\.0)?")
_OPENING_FENCE = re.compile(r" *```[\w-]* *\r?")


def _object_of(*required: str, **fields: object) -> dict[str, object]:
    return {"type": "object", "properties": fields, "required": [*required]}


def _list_of(items: object) -> dict[str, object]:
    return {"type": "array", "items": items}


_TEXT = {"type": "string"}
_PLACE = {"path": _TEXT, "quote": _TEXT, "line": {"type": "integer"}}
_CITING = ("file", "entry", "quote", "commit", "absent", "in", "missing")
PROPOSALS_SCHEMA = _list_of(
    _object_of(
        "verdict",
        verdict={"type": "string", "enum": [*get_args(Verdict)]},
        edits=_list_of(_object_of("path", **_PLACE, text=_TEXT)),
        evidence=_list_of(_object_of(**dict.fromkeys(_CITING, _TEXT))),
        item=_object_of("path", "quote", **_PLACE),
        into={"type": ["string", "null"]},
        **dict.fromkeys(("why", "entry", "text", "replaces", "title"), _TEXT),
    )
)
ANSWER_SCHEMA = _object_of("proposals", proposals=PROPOSALS_SCHEMA, skipped=_list_of(_TEXT))
_EVIDENCE_FORMS = (
    '{"file", "quote"}, {"entry", "quote"}, {"commit"}, {"absent", "in"} or {"missing"}'
)


class Rejection(MemtendError):
    """Why a proposal is not taken, in words that its agent can act on."""


def split_answer(text: str) -> list[object]:
    """Part an answer into its proposals, as JSON values. A broken one is a Rejection.

    It may be `{"proposals": […]}`, a list or JSON Lines, fenced or not.
    """
    if len(text.encode(errors="replace")) > MOST_BYTES:
        return [Rejection("The answer is over 1 MB. Send it in several parts.")]
    if not text.strip():
        return [Rejection("The answer is empty. If there is nothing to propose, send [].")]
    values: list[object] = []
    for value in _outermost_values(text):
        if isinstance(value, dict) and "proposals" in value:
            value = value["proposals"]
        values += value if isinstance(value, list) else [value]
        if len(values) > MOST_AT_ONCE:  # The rest would be refused, so it is not read.
            break
    return values


def skipped_files(text: str) -> list[str]:
    """The files that the agent says it did not get to."""
    skipped: list[object] = []
    for value in _outermost_values(text):
        if isinstance(value, dict) and (named := value.get("skipped")):
            skipped += named if isinstance(named, list) else [named]
    return [str(path) for path in skipped]


def is_nonsense(values: list[object]) -> bool:
    """Whether some of an answer is not even meant as a proposal."""
    return not all(isinstance(value, dict) and "verdict" in value for value in values)


def _outermost_values(text: str) -> Iterator[object]:
    for block in _fenced_blocks(text) or [text]:
        yield from _values_in(block.strip())


def _fenced_blocks(text: str) -> list[str]:
    blocks: list[str] = []
    lines: list[str] | None = None
    for line in text.split("\n"):
        if lines is None:
            lines = [] if _OPENING_FENCE.fullmatch(line) else None
        elif line.strip() == "```":
            blocks.append("\n".join(lines))
            lines = None
        else:
            lines.append(line)
    return blocks


def _values_in(text: str) -> Iterator[object]:
    decoder, at = json.JSONDecoder(), 0
    while text[at : at + 1]:
        try:
            value, at = decoder.raw_decode(text, at)
            yield value
        except (ValueError, RecursionError) as error:
            cause = error if isinstance(error, json.JSONDecodeError) else "it is too deep or large"
            yield Rejection(f"That is not valid JSON: {cause}.")
            # In JSON Lines the next line may be sound. In a list, the rest cannot be trusted.
            following = text.find("\n{", at)
            if following < 0 or text[at] == "[":
                return
            at = following
        while text[at : at + 1].isspace() or text[at : at + 1] == ",":
            at += 1


def read_proposal(value: object) -> Proposal:
    """Raises Rejection. The Proposal has no id or day yet."""
    if isinstance(value, Rejection):
        raise value
    fields = _object(value, "A proposal")
    verdict: Any = str(fields.get("verdict")).strip().lower()
    if verdict not in get_args(Verdict):
        raise Rejection(f'"verdict" must be one of: {", ".join(get_args(Verdict))}.')
    evidence = tuple(map(_citation, _list(fields, "evidence", _MOST_EVIDENCE)))
    why = " ".join(_string(fields, "why", required=verdict not in ("holds", "file")).split())
    proposal = Proposal("", verdict, why, (), evidence, "")
    if verdict == "file":
        return _filing(proposal, fields)
    edits = tuple(_edit(one, verdict) for one in _list(fields, "edits", _MOST_EDITS))
    if verdict in ("finished", "same"):
        into = _string(fields, "into") if verdict == "same" else ""
        return proposal._replace(edits=edits, entry=_string(fields, "entry"), into=into)
    if not edits:
        raise Rejection('"edits" must name at least one place: [{"path", "quote", "text"}].')
    if not evidence and verdict in ("changed", "false", "holds"):
        raise Rejection(f'A verdict of {verdict} needs "evidence": a list of {_EVIDENCE_FORMS}.')
    if verdict == "conflict" and len(edits) != 2:
        raise Rejection('A conflict has two "edits": the lines of which one must be wrong.')
    return proposal._replace(edits=edits)


def _filing(proposal: Proposal, fields: dict[str, Any]) -> Proposal:
    item = _object(fields.get("item"), '"item"')
    if "into" not in fields:
        raise Rejection('"into" must be the path of an entry, or null to drop the item.')
    into = "" if fields["into"] is None else _string(fields, "into")
    edits = [Edit(_string(item, "path"), _string(item, "quote"), None, _line(item))]
    if not into:
        return proposal._replace(edits=tuple(edits))
    if replaces := _string(fields, "replaces", required=False):
        edits.append(Edit(into, replaces, None))
    text, title = (one_line(_string(fields, name, required=False)) for name in ("text", "title"))
    _require_visible("", f"{text} {title}")
    return proposal._replace(edits=tuple(edits), into=into, text=text, title=title)


def _edit(value: object, verdict: Verdict) -> Edit:
    fields = _object(value, "Each edit")
    text = None
    if verdict in ("unsure", "holds", "conflict"):
        if fields.get("text"):
            raise Rejection(f'A verdict of {verdict} changes no words, so it takes no "text".')
    elif fields.get("text") is None:
        raise Rejection('Each edit needs "text": what replaces the quote, or "" to remove it.')
    else:
        text = _string(fields, "text", required=False)
    quote = _string(fields, "quote", required=verdict not in ("new", "finished", "shorter"))
    if not quote and not (text or "").strip():
        raise Rejection('An edit with no "quote" adds its "text", which must not be empty.')
    _require_visible(quote, text or "")
    return Edit(_string(fields, "path"), quote, text, _line(fields))


def _line(fields: dict[str, Any]) -> int | None:
    if fields.get("line") is None:
        return None
    number = _LINE_NUMBER.fullmatch(str(fields["line"]))
    if number is None:
        raise Rejection('"line" must be a whole number, from 1.')
    return int(number[1])


def _citation(value: object) -> Citation:
    fields = _object(value, "Each piece of evidence")
    kinds = [kind for kind in ("file", "entry", "commit", "absent", "missing") if kind in fields]
    if kinds == ["file"]:
        return Citation("file", _string(fields, "file"), _string(fields, "quote"))
    if kinds == ["entry"]:
        return Citation("entry", _string(fields, "entry"), _string(fields, "quote"))
    if kinds == ["commit"]:
        return Citation("commit", _string(fields, "commit").strip())
    if kinds == ["absent"]:
        return Citation("absent", _string(fields, "in", required=False), _string(fields, "absent"))
    if kinds == ["missing"]:
        return Citation("missing", _string(fields, "missing"))
    raise Rejection(f"Each piece of evidence must be exactly one of {_EVIDENCE_FORMS}.")


def _object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Rejection(f"{what} must be a JSON object.")
    return value


def _list(fields: dict[str, Any], name: str, most: int) -> list[object]:
    value = fields.get(name) or []
    if not isinstance(value, list):
        raise Rejection(f'"{name}" must be a list.')
    if len(value) > most:
        raise Rejection(f'"{name}" may have at most {most} items. Part it into several proposals.')
    return value


def _string(fields: dict[str, Any], name: str, *, required: bool = True) -> str:
    value, longest = fields.get(name), _LONGEST.get(name, _LONGEST_PATH)
    if value is None and not required:
        return ""
    if not isinstance(value, str) or (required and not value.strip()):
        raise Rejection(f'"{name}" must be a string{", and not empty" if required else ""}.')
    if len(value) > longest:
        raise Rejection(f'"{name}" may have at most {longest:,} characters.')
    if _CONTROL.search(value) or well_formed(value) != value:
        raise Rejection(f'"{name}" must not hold control characters.')
    if name == "why" and find_invisible(value):
        raise Rejection('"why" must not hold characters that a person cannot see.')
    return value.replace("\r\n", "\n")


def _require_visible(quote: str, text: str) -> None:
    comments = set(re.findall(r"<!--.*?(?:-->|$)", text, re.DOTALL))
    has_new_comment = any(comment not in quote for comment in comments)
    if has_new_comment or "\r" in text or len(find_invisible(text)) > len(find_invisible(quote)):
        raise Rejection('"text" must not add a comment, or characters that a person cannot see.')
    if BULLET * 4 in text:
        raise Rejection("Those bullets mask a secret, and must not be written in its place.")
