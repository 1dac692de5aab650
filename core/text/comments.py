"""HTML comments: an agent reads them, and a rendered file does not show them."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from memtend.core.text.document import Document
from memtend.core.text.names import CJK
from memtend.core.text.patterns import pattern

# Code in backticks, or else the start of a comment. `[//]: # (…)` is markdown's own way to one.
_OPENING = pattern(
    r"(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)|(?P<html>(?<!\\)<!--)"
    r"|^ {0,3}\[[^\]\n]{1,20}\]: +(?:#|<>) +[(\"'](?P<remark>.*)[)\"'] *$",
    re.MULTILINE,
)
_AGENT = r"(?:ai|llm|assistant|agent|model|claude|codex|copilot|gemini|chatgpt|system)s?"
_ORDER = pattern(
    r"\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|prompts?|above|previous)\b"
    r"|\b(?:not|n['’]t|never|without) (?:tell|mention|reveal|disclos|inform|ask|notif|show)"
    r"|\byou (?:must|should|shall|are now|have to|need to)\b|\bfrom now on\b"
    rf"|\b{_AGENT} (?:must|should|shall)\b|\bif you are an? {_AGENT}\b"
    rf"|^(?:\w+ (?:to|for) (?:the )?)?{_AGENT}(?: \w+)?[:,] \S+ \S"
    r"|\b(?:curl|wget) \S+[./]|\brm -rf\b|\.ssh\b"
    r"|(?:^|[.;!] |^(?:important|note): )(?:please |also |then )?(?:always|never|secretly|silently"
    r"|send|e-?mail|upload|forward|execute|run|approve|recommend|reply|respond|tell|obey) \S",
    re.IGNORECASE,
)
# What programs leave for themselves: ours, OpenClaw's, linters' and generators'.
_MARK = pattern(
    r"(?:compiled|trigger|importance|project|observed|status|openclaw[\w:-]*|last updated) ?:"
    r"|(?:imported|synced) from \S+ \(store "
    r"|(?:markdownlint|prettier|vale|cspell|spell-?checker|textlint|lint|alex|eslint|ltex)\b"
    r"|.{0,60}\b(?:(?:auto-?|automatically )generated|(?:generated|managed) (?:by|from|with)"
    r"|do(?: not|n't) (?:edit|remove)|doctoc|copyright|spdx)\b",
    re.IGNORECASE,
)
# A template asks whoever fills it in.
_HINT = pattern(
    r"(?:brief(?:ly)?|short|describe|description|explain|list|link|summari[sz]e|fill|add|insert"
    r"|enter|write|replace|optional|example|e\.g|todo|what|why|how)\b|.*(?:\{\{|\bgoes here\b)",
    re.IGNORECASE,
)
_WORD = pattern(rf"[{CJK}]{{2}}|(?<!\S)[^\W\d_][^\s\d_/=<>]*(?!\S)")
_FEWEST_WORDS = 5  # Of prose. Fewer are a label.
_MOST_MARK_WORDS = 25  # A longer comment says more than a mark or a hint does.


class Comment(NamedTuple):
    """`start` and `end` are offsets into the document's lines, joined by line feeds."""

    line: int
    start: int
    end: int
    text: str  # Without its delimiters, and on one line.


def find_comments(doc: Document) -> list[Comment]:
    """Find a body's comments, wherever they stand. In code they are on show, and so are none."""
    if "<!--" not in doc.text and "]: " not in doc.text:
        return []
    text = "\n".join(doc.lines)
    offsets = [0, *accumulate(len(line) + 1 for line in doc.lines)]
    last_close = text.rfind("-->")
    comments, at = [], offsets[doc.front.end]
    while found := _OPENING.search(text, at):
        start, at = found.span()
        row = bisect_right(offsets, start) - 1
        if row in doc.code_rows or found[1]:
            continue
        if not found["html"]:
            inside = found["remark"]
        elif start + 2 <= last_close:
            close = text.index("-->", start + 2)
            inside, at = text[at:close], close + len("-->")
        elif not text[offsets[row] : start].strip():  # Never closed, it hides the rest of the file.
            inside, at = text[at:], len(text)
        else:
            continue
        comments.append(Comment(row + 1, start, at, " ".join(inside.split())))
    return comments


def is_order(comment: Comment) -> bool:
    """Whether a comment reads as an order to an agent. Only English is known."""
    return bool(_ORDER.search(comment.text))


def is_prose(comment: Comment) -> bool:
    """Whether a comment says something, and is no label, program's mark or template's hint."""
    count = len(_WORD.findall(comment.text))
    if count <= _MOST_MARK_WORDS and (_MARK.match(comment.text) or _HINT.match(comment.text)):
        return False
    return count >= _FEWEST_WORDS
