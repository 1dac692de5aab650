"""Inline markdown as styled text."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from rich.style import Style
from rich.text import Text

from memtend.core.text.links import Link
from memtend.core.text.names import CJK
from memtend.tui.drawing import safe_text
from memtend.tui.masking import mask_secrets

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_STYLES = {"strong": "bold", "em": "italic", "s": "strike", "link": "link"}
_SIGNED = ("arrow", "import", "bare-mem")  # The links that are shown with the sign before them.
_TOO_LONG = 10_000  # Beyond this, a block is shown as typed.
_SLOT = 0xF0000  # Private-use characters hold the places of links while markdown-it runs.
_LETTER = rf"[^\W_{CJK}]"  # Of a script that puts spaces between its words.
_OPENS = Style(meta={"opens": True})


def inline(
    source: str, links: Sequence[tuple[str, Link, str | None]] = (), *, styled: bool = True
) -> Text:
    """Each of `links` is a link as it is typed, the link, and the file that it leads to."""
    source = mask_secrets(source)
    if len(source) > _TOO_LONG or re.search("[\U000f0000-\U000fffff]", source):
        return safe_text(source)
    for i, (typed, _, _) in enumerate(links):
        source = source.replace(typed, chr(_SLOT + i), 1)
    text = Text(end="")
    pieces = _pieces(source) if styled else [(source, "")]
    for piece, style in pieces:
        for part in re.split("([\U000f0000-\U000fffff])", piece):
            slot = ord(part) - _SLOT if len(part) == 1 else -1
            text.append(_link(*links[slot]) if 0 <= slot < len(links) else safe_text(part, style))
    return text


def highlighted(text: Text, marks: Iterable[str], *, inside: bool = False) -> Text:
    """Light up the words that begin with a mark. Failing that, `inside` looks within words."""
    for mark in filter(None, marks):
        if not text.highlight_regex(word_pattern(mark), "match") and inside:
            text.highlight_words([mark], "match")
    return text


def word_pattern(mark: str) -> str:
    """Make the regular expression for a word that begins with this mark."""
    word = re.escape(mark)
    word = f"(?<!{_LETTER}){word}" if re.match(_LETTER, mark) else word
    return f"{word}{_LETTER}*" if re.match(_LETTER, mark[-1]) else word


def _link(typed: str, link: Link, path: str | None) -> Text:
    if path is None and typed.startswith("![") and link.kind == "markdown":
        return safe_text(f"[image: {link.label or link.target.rpartition('/')[2]}]", "muted")
    if path is None:
        return safe_text(typed, "muted")
    lead = typed[: typed.find(link.target)] if link.kind in _SIGNED else ""
    if link.form == "definition":
        lead, link = f"[{link.label}]: ", link._replace(label="")
    text = safe_text(lead.replace("`", ""), "muted")
    label = safe_text(link.label.replace("`", "").strip("*") or link.target, "link")
    label.stylize(_OPENS)
    return Text.assemble(text, label, end="")


def _pieces(source: str) -> Iterable[tuple[str, str]]:
    if not re.search(r"[*_`~\[\\<]", source):
        return [(source, "")]
    pieces, open_styles = [], list[str]()
    for token in _parser().parseInline(source)[0].children or ():
        if token.nesting > 0:
            open_styles.append(_STYLES.get(token.type.removesuffix("_open"), ""))
        elif token.nesting < 0:
            open_styles.pop()
        elif token.type in ("code_inline", "image"):
            pieces.append((token.content, "code"))
        else:
            style = "link" if "link" in open_styles else " ".join(open_styles)
            pieces.append((" " if token.type.endswith("break") else token.content, style))
    return pieces


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("strikethrough").disable("entity")
