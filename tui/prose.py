"""Stored text and messages as a session shows them: rendered, and with no bold of their own."""

import re

from rich.text import Span, Text

from memtend.core.text.names import one_line
from memtend.core.view import View
from memtend.tui.drawing import join_text
from memtend.tui.markdown import inline
from memtend.tui.masking import mask_secrets

_LONGEST_SOURCE = 5000
# Half of a pair, left by a quote that was cut. The stars of a glob stand beside a slash.
_STRAY_MARK = re.compile(r"(?<![/*])\*\*(?![/*])|`")
_WIKI_LINK = re.compile(r"(?<!`)\[\[(?:[^\[\]|]*\|)?([^\[\]| ][^\[\]|]*)\]\](?!`)")
_CODE_OR_UNDERSCORES = re.compile(r"(`[^`]*`)|__")


def prose(source: str, style: str = "", length: int = 1200) -> Text:
    """Render first and cut afterwards, so that no pair of marks is parted.

    Bold is kept for the question: agents write whole lines in it.
    """
    source = _WIKI_LINK.sub(r"\1", one_line(mask_secrets(source))[:_LONGEST_SOURCE])
    # Two underscores are far more often a name, such as `__init__.py`, than emphasis.
    text = inline(_CODE_OR_UNDERSCORES.sub(lambda found: found[1] or r"\_\_", source))
    text.spans = [
        Span(start, end, str(looks).replace("bold", "").strip() or "none")
        for start, end, looks in text.spans
    ]
    text = _without_stray_marks(text)
    if len(text) > length:
        text = join_text(text[:length], "…")
    text.style = style
    return text


def with_short_paths(view: View, sentence: str) -> str:
    """Instruction files are known by their absolute paths, which nobody needs to read."""
    for path in sorted(view.instructions, key=len, reverse=True):
        sentence = sentence.replace(path, view.name_of(path))
    return sentence


def _without_stray_marks(text: Text) -> Text:
    code = [range(span.start, span.end) for span in text.spans if span.style == "code"]
    pieces, start = [], 0
    for mark in _STRAY_MARK.finditer(text.plain):
        if not any(mark.start() in span for span in code):
            pieces.append(text[start : mark.start()])
            start = mark.end()
    return join_text(*pieces, text[start:]) if pieces else text
