"""Writing links: a target, a label or plain words, each escaped for the place where it stands."""

import json
import re
from collections.abc import Iterable

from memtend.core.errors import MemtendError
from memtend.core.text.document import Document
from memtend.core.text.edits import remove, replace_spans
from memtend.core.text.file_links import key_at
from memtend.core.text.frontmatter import load
from memtend.core.text.links import Link, LinkKind, Span, links_in, unescaped
from memtend.core.text.names import fold, one_line

# What is written as `%20` and the like, in the kinds of link that allow it.
_UNSAFE = {
    "markdown": r"[\s()%#?<>|\"`\\\[\]:]|&(?=\w+;)",
    "angle": r"[%#?<>|\"`\\\[\]:]|&(?=\w+;)",
    "arrow": r"[\s%#`\[\]()|,;*→]",
    "cell": r"[%|`\[\]→]",
}
_SLOT = "MEMTENDSLOT"


def escape_target(kind: LinkKind, name: str) -> str:
    """Write a name or path as the target of a new link in a file's body."""
    return percent_encode(name, _UNSAFE[kind]) if kind in _UNSAFE else name


def percent_encode(text: str, unsafe: str) -> str:
    """Write the characters that match the pattern `unsafe` as `%20` and the like."""
    return re.sub(unsafe, lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), text)


def as_label(title: str) -> str:
    """Escape a title, so that it can stand between the brackets of a markdown link."""
    unsafe = r"[\[\]\\`]" if title.count("`") % 2 else r"[\[\]\\]"
    return re.sub(unsafe, r"\\\g<0>", one_line(title))


def as_words(title: str) -> str:
    """Escape a title that holds what would be read as a link, to stand in a row or a sentence."""
    has_link = any(link.kind in ("markdown", "wiki") for link in links_in(title, 0))
    return as_label(title) if has_link else title


def retarget(doc: Document, targets: Iterable[tuple[Link, str]]) -> Document:
    """Give each link the name or path that comes with it, escaped for its place.

    Raises MemtendError if a link cannot hold it, as a wikilink cannot hold `#`.
    """
    names = {link: name for link, name in targets if link.form != "reference"}
    if not names:
        return doc
    spans = []
    for link, name in names.items():
        span, text = _written_target(doc, link, name)
        if not _keeps_yaml(doc, link, span, text) and link.kind == "markdown":
            text = percent_encode(text, r"[\s,{}]")
        if not _keeps_yaml(doc, link, span, text):
            raise _refusal(doc, link, name, "it would break the frontmatter. Put it in quotes")
        spans.append((link.row, span, _quoted(text, link.quote)))
    edited = replace_spans(doc, spans)
    written = {(link.row, unescaped(link.target)) for link in edited.links}
    for link, name in names.items():
        if (link.row, name) not in written and (link.row, f"{name}.md") not in written:
            raise _refusal(doc, link, name, "this kind of link cannot hold all its characters")
    return edited


def unlinked(doc: Document, links: Iterable[tuple[Link, str]]) -> Document:
    """Turn each link into plain words: its label, or else the name that comes with it."""
    spans, definitions = [], []
    for link, name in links:
        words = link.label or name
        if link.form == "definition":
            definitions.append((link.row, link.row + 1))
        elif link.row < doc.front.end:
            spans.append((link.row, link.span, _words_in_yaml(doc, link, words)))
        else:
            spans += _words_in_body(doc, link, link.label or as_words(name))
    return remove(replace_spans(doc, spans), definitions)


def with_inline_links(doc: Document) -> Document:
    """Write each `[Kiln][k]` as `[Kiln](kiln.md)`, so that it needs no definition."""
    spans = []
    for link in doc.links:
        if link.form == "reference":
            mark = "!" if doc.lines[link.row][link.span[0]] == "!" else ""
            target = escape_target("markdown", unescaped(link.target))
            spans.append((link.row, link.span, f"{mark}[{link.label}]({target})"))
    return replace_spans(doc, spans)


def _written_target(doc: Document, link: Link, name: str) -> tuple[Span, str]:
    """Return the columns to replace, and the text for them before YAML or JSON quote it."""
    span = link.target_span
    if link.kind == "markdown" and doc.lines[link.row][: span[0]].endswith("<"):
        return span, percent_encode(name, _UNSAFE["angle"])
    if link.kind == "markdown" and link.form == "html":
        return span, percent_encode(escape_target("markdown", name), "['&=]")
    if link.kind == "bare-mem" and not re.fullmatch(r"[\w/.-]*\w", name):
        return link.span, f"`mem:{name}`"
    if link.kind == "name" and not re.fullmatch(r"[\w./-]+|.*\.md", name):
        return span, f"{name}.md"  # Other words in backticks are not taken for a name.
    is_address = link.kind == "wiki" and link.span == span
    if is_address and not re.fullmatch(r"memory://[\w/-]*\w", name):
        return span, f"[[{name}]]"
    return span, escape_target(link.kind, name)


def _refusal(doc: Document, link: Link, name: str, cause: str) -> MemtendError:
    place = f"{doc.path}:{link.row + 1}"
    message = f"The link in {place} cannot be changed to “{name}”: {cause}."
    return MemtendError(message, "Choose another name, or change that link first.")


def _quoted(text: str, quote: str) -> str:
    """Escape text for a YAML or JSON string within these quotes."""
    if quote == '"':
        return json.dumps(text, ensure_ascii=False)[1:-1]
    return text.replace("'", "''") if quote == "'" else text


def _keeps_yaml(doc: Document, link: Link, span: Span, text: str) -> bool:
    """Tell whether YAML would read this text in a link's place as it is, and all else as before."""
    key = key_at(doc.front, link.row)
    if key is None or link.quote:
        return True

    def values_with(piece: str) -> str:
        lines, at = doc.lines[key.start : key.end], link.row - key.start
        lines[at] = lines[at][: span[0]] + piece + lines[at][span[1] :]
        return json.dumps(load("\n".join(lines)), default=str)

    expected = values_with(_SLOT)
    is_broken_already = expected == "null"
    return is_broken_already or values_with(text) == expected.replace(_SLOT, json.dumps(text)[1:-1])


def _words_in_yaml(doc: Document, link: Link, words: str) -> str:
    if _keeps_yaml(doc, link, link.span, words):
        return _quoted(words, link.quote)
    return " ".join(re.findall(r"\w+", words))  # Without quotes, only bare words are safe.


def _words_in_body(doc: Document, link: Link, words: str) -> list[tuple[int, Span, str]]:
    line = doc.lines[link.row]
    if link.form == "wrapped":
        bracket = doc.lines[link.row - 1].rindex("[")
        return [(link.row - 1, (bracket, bracket + 1), ""), (link.row, link.span, link.label)]
    if link.kind == "arrow" and re.search(r"[^\s:*·|-]\s*$", line[: link.span[0]]):
        said = line[: link.span[0]].rstrip()
        if fold(words) in fold(said):  # The sentence that it trailed has the name already.
            return [(link.row, (len(said), link.span[1]), "")]
        words = f"({words})"
    if line.lstrip().startswith("|"):
        words = re.sub(r"(?<!\\)\|", r"\\|", words)
    return [(link.row, link.span, words)]
