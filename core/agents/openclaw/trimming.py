"""How OpenClaw 2026.9 shortens a file that is too long. All lengths are in UTF-16 units."""

import re
from typing import NamedTuple

from memtend.core.text.budget import Trimmed, cut_between, cut_of_rows, utf16_length
from memtend.core.text.patterns import pattern

_HEAD_SHARE, _TAIL_SHARE = 0.75, 0.25
_LEAST_KEPT = 16  # If its notice would leave less room than this, it writes a short one.
# Of AGENTS.md it keeps less at each end, and a digest of the lines that look like rules.
_RULES_HEAD_SHARE, _DIGEST_SHARE, _RULES_TAIL_SHARE = 0.45, 0.35, 0.15
_LONGEST_RULE = 240
_URGENT = pattern(
    r"\b(?:AGENTS\.md|scoped|required|must|never|do not|before subtree|security|secret"
    r"|credential)\b|🔴|禁止|嚴禁|不得|絕不|絕對不|切勿",
    re.IGNORECASE | re.ASCII,
)
_RULE = pattern(
    r"^(?:#{1,6}|[-*+]|\d+[.)]) \S|\b(?:owner|test|validation|command|commit|push|github|pr)\b"
    r"|必須|務必|一律|紅線",
    re.IGNORECASE | re.ASCII,
)


class _Rule(NamedTuple):
    """A line for the digest, with the line of prose that leads in to it."""

    text: str
    whole_rows: list[int]
    is_urgent: bool


def trim(name: str, text: str, limit: int) -> Trimmed:
    """Shorten the file of this name to `limit`, by dropping its middle."""
    text = text.rstrip()
    if utf16_length(text) <= limit:
        return Trimmed(text)
    return _trim_rules(text, limit) if name == "AGENTS.md" else _trim_middle(name, text, limit)


def first_units(text: str, count: int) -> str:
    return text[:count].encode("utf-16-le", "replace")[: 2 * count].decode("utf-16-le", "ignore")


def _last_units(text: str, count: int) -> str:
    return first_units(text[::-1], count)[::-1]


def _trim_middle(name: str, text: str, limit: int) -> Trimmed:
    length = utf16_length(text)

    def long_notice(head: int, tail: int) -> str:
        kept = f"…(truncated {name}: kept {head}+{tail} chars of {length})…"
        return f"\n[...truncated, read {name} for full content...]\n{kept}\n"

    is_long = limit - len(long_notice(0, 0)) - 2 >= _LEAST_KEPT

    def notice(head: int, tail: int) -> str:
        if not is_long:
            return f"[…truncated {head}+{tail}/{length}]"
        return ("\n" if head else "") + long_notice(head, tail) + ("\n" if tail else "")

    head = tail = 0
    for _ in range(3):  # The notice names the sizes, and its own length changes them.
        room = max(0, limit - len(notice(head, tail)))
        head, tail = int(room * _HEAD_SHARE), int(room * _TAIL_SHARE)
    while (head or tail) and (excess := head + tail + len(notice(head, tail)) - limit) > 0:
        if tail:
            tail = max(0, tail - excess)
        else:
            head = max(0, head - excess)
    if not head and not tail and len(notice(1, 0)) < limit:
        head = 1
    start, end = first_units(text, head), _last_units(text, tail)
    kept = first_units(start + notice(head, tail) + end, limit)
    return Trimmed(kept, cut_between(text, len(start), len(text) - len(end)))


def _trim_rules(text: str, limit: int) -> Trimmed:
    head, tail = int(limit * _RULES_HEAD_SHARE), int(limit * _RULES_TAIL_SHARE)
    room, length, rules = int(limit * _DIGEST_SHARE), utf16_length(text), _find_rules(text)
    if not room:
        rules = []
    while True:
        chosen = _choose_rules(rules, room)
        digest = "\n".join(rule.text for rule in chosen)
        left_out = len(rules) - len(chosen) if room else 0
        start, end = first_units(text, head), _last_units(text, tail)
        sizes = f"{head}+policy {utf16_length(digest)}+{tail}"
        parts = [
            start,
            "[...truncated, read AGENTS.md for full content...]",
            f"[Policy digest from AGENTS.md]\n{digest}" if digest else "",
            f"[...{left_out} more policy lines omitted...]" if left_out else "",
            f"…(truncated AGENTS.md: kept {sizes} chars of {length})…",
            end,
        ]
        kept = "\n".join(filter(None, parts))
        excess = utf16_length(kept) - limit
        if excess <= 0 or not (tail or head > 1 or room):
            break
        if tail:
            tail = max(0, tail - excess)
        elif head > 1:
            head = max(1, head - excess)
        else:
            room = max(0, room - excess)
    middle = cut_between(text, len(start), len(text) - len(end))
    rows = {row for first, last in middle for row in range(first - 1, last)}
    runs = cut_of_rows(rows - {row for rule in chosen for row in rule.whole_rows})
    lines = text.split("\n")
    cut = tuple((first, last) for first, last in runs if "".join(lines[first - 1 : last]).strip())
    return Trimmed(first_units(kept, limit), cut)


def _find_rules(text: str) -> list[_Rule]:
    rules = []
    lead_in: _Rule | None = None
    for row, source in enumerate(text.split("\n")):
        line, whole_rows = " ".join(source.split()), [row]
        if utf16_length(line) > _LONGEST_RULE:
            line, whole_rows = first_units(line, _LONGEST_RULE - 1) + "…", []
        is_urgent = bool(_URGENT.search(line))
        if not line or line.startswith(("```", "~~~")):
            lead_in = None
        elif is_urgent or _RULE.search(line):
            if lead_in:
                line, whole_rows = f"{lead_in.text}\n{line}", lead_in.whole_rows + whole_rows
            rules.append(_Rule(line, whole_rows, is_urgent))
            lead_in = None
        else:
            lead_in = _Rule(line, whole_rows, False)
    return rules


def _choose_rules(rules: list[_Rule], room: int) -> list[_Rule]:
    """Take the rules that fit, the urgent ones first. Return them in the file's order."""
    chosen: list[int] = []
    for at in sorted(range(len(rules)), key=lambda at: not rules[at].is_urgent):
        size = utf16_length(rules[at].text) + (1 if chosen else 0)
        if size <= room:
            chosen.append(at)
            room -= size
    return [rules[at] for at in sorted(chosen)]
