"""Rewriting links, so that they lead where they led when files or text move."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping

from memtend.core.text.blocks import ITEM
from memtend.core.text.document import Document
from memtend.core.text.edits import remove, replace_spans
from memtend.core.text.links import Link, LinkKind, unescaped
from memtend.core.text.names import folder_of, is_markdown, stem, without_suffix
from memtend.core.view import View


def target_for(view: View, source: str, kind: LinkKind, path: str, like: str = "") -> str:
    """How a link of this kind in `source` names `path`, in the manner of the target `like`."""
    if kind == "wiki" and like.startswith("memory://"):
        doc = view.optional_document(path)
        permalink = doc.field("permalink") if doc else ""
        return f"memory://{permalink or without_suffix(path)}"
    if kind in ("wiki", "name"):
        name = path if is_markdown(like) else without_suffix(path)
        short = posixpath.basename(name)
        return short if "/" not in like and view.resolve(source, kind, short) == path else name
    if kind == "mem":
        return without_suffix(path)
    if kind == "arrow":
        return _escaped(path, r"[\s%#`\[\]()|,;*]")
    if like.startswith("/"):
        return "/" + _escaped(path, r"[\s%#()<>|\"]")
    relative = posixpath.relpath(f"/{path}", f"/{folder_of(source)}")
    return _escaped(relative, r"[\s%#()<>|\"]" if kind == "markdown" else r"[%|`\[\]]")


def relinked(
    doc: Document,
    origin: str,
    then: View,
    now: View,
    successors: Mapping[str, str],
    only: Callable[[Link], bool] = lambda link: True,
) -> Document:
    """Rewrite the links of `doc`, written at `origin` in the store `then`, to be right in `now`.

    `successors` says which file has taken the place of another.
    """
    spans = []
    for link in filter(only, doc.links):
        old = then.resolve(origin, link.kind, link.target)
        if old is None:
            new = _rebased(link, origin, doc.path, then)
            if new != link.target:
                spans.append((link.row, link.target_span, new))
            continue
        wanted = successors.get(old, old)
        # We might still find a renamed file by a title or an alias, but its agent would not.
        is_renamed = _names_the_file(link, old) and stem(old) != stem(wanted)
        if not is_renamed and now.resolve(doc.path, link.kind, link.target) == wanted:
            works_for_others = _is_relative(link, doc.path, now)
            if works_for_others or not _is_relative(link, origin, then):
                continue
        new = target_for(now, doc.path, link.kind, wanted, link.target)
        if new != link.target and now.card(wanted):
            spans.append((link.row, link.target_span, new))
    return replace_spans(doc, spans)


def unlinked(doc: Document, links: Iterable[tuple[Link, str]]) -> Document:
    """Each link turned into plain words: its label, or else the name given with it."""
    spans = []
    for link, name in links:
        trails = link.kind == "arrow" and re.search(
            r"[^\s:*·|-]\s*$", doc.lines[link.row][: link.span[0]]
        )
        spans.append((link.row, link.span, f"({name})" if trails else link.label or name))
    return replace_spans(doc, spans)


def without_rows(doc: Document, gone: list[Link], others: list[Link]) -> Document:
    """An index without these links: the whole row where it is theirs alone, else just the link."""
    shared = {link.row for link in others}
    rows, cuts, words = [], [], []
    for link in gone:
        block = next((b for b in doc.blocks if b.start <= link.row < b.end), None)
        line = doc.lines[link.row]
        listed = block and (
            block.kind == "row" or (block.kind == "item" and block.start == link.row)
        )
        if link.kind == "name" and _is_in_sentence(line, link):
            words.append((link.row, link.span, stem(link.target)))
        elif block and link.row not in shared and (listed or _is_alone(line, link)):
            rows.append((block.start, block.end) if listed else (link.row, link.row + 1))
        elif listed and link.kind != "cell":
            cuts.append((link.row, _with_separator(line, link), ""))
        else:
            words.append((link.row, link.span, link.label or stem(link.target)))
    return remove(replace_spans(doc, [*cuts, *words]), rows)


def _names_the_file(link: Link, path: str) -> bool:
    return link.kind == "wiki" and stem(link.target) == stem(path)


def _is_relative(link: Link, source: str, view: View) -> bool:
    """Whether a markdown link resolves from its own folder.

    We also try it from the root, but other readers do not.
    """
    rooted = f"/{folder_of(source)}/{link.target}"
    return link.kind == "markdown" and view.resolve("", link.kind, rooted) is not None


def _is_in_sentence(line: str, link: Link) -> bool:
    """Whether the link is part of a sentence, as in “Run `deploy` first”, and not just listed."""
    before, after = line[: link.span[0]], line[link.span[1] :]
    return bool(re.search(r"[^\W\d] $", before) and re.match(r" (?!and `)\w|\.?$", after))


def _is_alone(line: str, link: Link) -> bool:
    return not (line[: link.span[0]] + line[link.span[1] :]).strip(" *_.")


def _with_separator(line: str, link: Link) -> tuple[int, int]:
    start, end = link.span
    separator = r"\s*(?:[,;·/+&]|\band\b)\s*"
    if after := re.match(separator, line[end:]):
        return start, end + after.end()
    marker = ITEM.match(line)
    lead = marker.end() if marker else 0
    if before := re.search(rf"(?:{separator}|\s+)$", line[lead:start]):
        return lead + before.start(), end
    return start, end + (line[end : end + 1] == " ")


def _rebased(link: Link, origin: str, path: str, view: View) -> str:
    """A relative link to an image or a file outside the store, as seen from the new folder."""
    target = posixpath.join("/", view.root.as_posix(), folder_of(origin), link.target)
    if link.kind != "markdown" or link.target[:1] in "/~" or folder_of(origin) == folder_of(path):
        return link.target
    if not view.exists(posixpath.join(folder_of(origin), unescaped(link.target))):
        return link.target
    return posixpath.relpath(target, posixpath.join("/", view.root.as_posix(), folder_of(path)))


def _escaped(path: str, unsafe: str) -> str:
    return re.sub(unsafe, lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), path)
