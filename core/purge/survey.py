"""Searching a store for a subject: every mention, and every place that could not be searched."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from itertools import islice
from typing import NamedTuple

from memtend.core.errors import Unreadable
from memtend.core.language.flat_text import flatten
from memtend.core.language.name_matches import Form, Span, has_word
from memtend.core.layouts.shared.tombstones import is_record
from memtend.core.purge import large_files
from memtend.core.purge.audit_log import form_of
from memtend.core.purge.mentions import Mention, find_mentions
from memtend.core.purge.namesakes import set_namesakes_apart
from memtend.core.purge.ownership import bears_name, is_own
from memtend.core.purge.subject import Subject, Verbatim
from memtend.core.text.document import Document
from memtend.core.text.encoding import GARBLED, decode, is_garbled
from memtend.core.text.links import Link
from memtend.core.text.names import counted, is_markdown, is_prose, is_within
from memtend.core.view import View

_TELLING = 50  # A keyword that more files than this use says nothing about the subject.
_BACKUP = re.compile(r"\.(md|markdown)(~|\.(bak|orig|old)\b.*)$", re.IGNORECASE)
_MOST_FOLDERS_NAMED = 8


class Survey(NamedTuple):
    """Every mention of a subject, each with a fate that a person may change."""

    subject: Subject
    mentions: list[Mention]
    beyond_reach: list[str]
    seen: dict[str, bytes]
    reviewed: bool = False  # A person has been through the mentions.
    unedited: tuple[str, ...] = ()  # Notes that hold the name, and cannot be written.

    def total(self, *, certain: bool = True) -> int:
        count = sum(mention.certain == certain for mention in self.mentions)
        return count + len(self.unedited) if certain else count


def survey(
    view: View, subject: Subject, *, redact: bool = False, within: Iterable[str] | None = None
) -> Survey:
    """Look in every file that the store owns, or else `within` some.

    With `redact`, nothing is deleted by default.
    """
    view.layout.require_config(view)
    notes: list[str] = []
    skipped: list[str] = []
    paths = view.files(skipped) if within is None else list(filter(view.exists, within))
    data = _read_texts(view, subject, paths, notes)
    unedited = [path for path in data if _is_garbled_note(view, subject, path, data[path])]
    # It is judged by its name alone, so the subject's own file still goes.
    data |= {path: b"" for path in data if is_prose(path) and is_garbled(decode(data[path]))}
    data |= dict.fromkeys(unedited, b"")
    if within is None:
        notes += _describe_surroundings(view, subject, skipped)
    flats = {path: flatten(f"{path}\n{decode(content)}") for path, content in data.items()}

    def parse_suspects() -> dict[str, Document]:
        suspects = (path for path, flat in flats.items() if subject.may_be_in(flat))
        return {path: view.layout.document(path, data[path]) for path in suspects}

    docs = parse_suspects()
    entries = [doc for doc in docs.values() if _is_note(view, doc.path)]
    subject = subject.as_used_in([doc.text for doc in entries])
    own = {doc.path for doc in entries if is_own(doc, subject)}
    keywords = {word for path in own for word in (*docs[path].tags, *docs[path].names)}
    keywords = {word for word in keywords if _is_telling(flatten(word), flats.values())}
    if keywords:
        subject = subject.with_keywords(keywords)  # The receipt counts them once the entry is gone.
        docs = parse_suspects()
    docs |= {doc.path: doc for path in own for doc in view.documents(view.backlinks(path))}
    unedited = [path for path in unedited if path not in own]
    notes += [f"{path} holds the name, and is not changed. {GARBLED}" for path in unedited]
    found = Survey(subject, [], notes, {}, unedited=tuple(unedited))
    for path in sorted(docs, key=lambda path: (path not in own, path)):
        found.seen[path] = docs[path].data
        found.mentions.extend(_find_in_file(view, subject, docs[path], own))
        real = (view.root / path).resolve()
        if path in own and not real.is_relative_to(view.root):
            notes.append(f"{path} is a link to {real}, which is not deleted.")
    found.mentions[:] = set_namesakes_apart(view, subject, docs, own, found.mentions)
    for doc in view.documents(view.instructions if within is None else ()):
        if subject.may_be_in(flatten(doc.text)):  # It changes only where a person says so.
            found.seen[doc.path] = doc.data
            mentions = find_mentions(doc, subject, lambda link: False)
            # A secret is one wherever it stands.
            found.mentions.extend(
                mentions if isinstance(subject, Verbatim) else _as_not_memory(mentions)
            )
    if redact:
        found.mentions[:] = [m._replace(fate="redact") if m.certain else m for m in found.mentions]
    return found


def is_memory(view: View, path: str) -> bool:
    """Tell whether a file is a note, a backup of one, or data that the agent keeps about them."""
    if is_markdown(path) or _BACKUP.search(path):
        return True
    files = view.layout.files
    if any(fnmatch(path, copy) or fnmatch(path, f"{copy}/*") for copy in files.copies):
        return True
    return any(path == part or is_within(path, part) for part in files.derived)


def _is_note(view: View, path: str) -> bool:
    return is_memory(view, path) and not is_record(view, path)


def _is_garbled_note(view: View, subject: Subject, path: str, data: bytes) -> bool:
    """Whether a note has the name in a part that its encoding does not account for."""
    if not is_memory(view, path):
        return False
    text = decode(data)
    if is_garbled(text):
        return subject.is_in(text) or large_files.holds_in_any_encoding(data, subject)
    # In a file of UTF-16, a tail of UTF-8 reads as other characters.
    return b"\0" in data and subject.is_in(data.decode(errors="replace"))


def _read_texts(
    view: View, subject: Subject, paths: Sequence[str], notes: list[str]
) -> dict[str, bytes]:
    """Read the files. One whose content a purge cannot or need not edit is given as empty."""
    data = {}
    for path in paths:
        if any(fnmatch(path, sealed) for sealed in view.layout.files.never_opened):
            notes.append(f"Not searched: {path} is the agent's database, and is never opened.")
            continue
        try:
            data[path] = _read_text(view, subject, path, notes)
        except Unreadable as error:
            notes.append(f"Not searched: {error.message}")
    return data


def _read_text(view: View, subject: Subject, path: str, notes: list[str]) -> bytes:
    is_large = view.size_on_disk(path) > large_files.PIECE_BYTES
    if is_large:
        head = next(large_files.read_pieces(view.root, path), b"")
    else:
        head = view.read_whole(path) or b""
    binary = not is_markdown(path) and large_files.is_binary(head)
    if not binary and not is_large:
        return head
    pieces = large_files.read_pieces(view.root, path) if is_large else iter([head])
    if not binary and is_memory(view, path):
        return (view.read_whole(path) or b"") if large_files.may_mention(pieces, subject) else b""
    if large_files.holds_name(pieces, subject, binary=binary):
        what = "is not text" if binary else "is large, is not memory"
        notes.append(f"{path} {what}, and holds the name. It is not edited.")
    return b""


def _describe_surroundings(view: View, subject: Subject, skipped: list[str]) -> Iterator[str]:
    """Say which of the agent's other files hold the name, and which folders were passed by."""
    for path in view.layout.files.neighbours:
        with suppress(Unreadable):
            if subject.is_in(decode(view.read_whole(path) or b"")):
                yield f"{path} holds the name, but is not part of the store."
    folders = sorted(folder for folder in skipped if folder != ".git/")  # Git has its own line.
    if folders:
        named = ", ".join(folders[:_MOST_FOLDERS_NAMED])
        more = len(folders) - _MOST_FOLDERS_NAMED
        if more > 0:
            named += f" and {more} more"
        yield f"Not searched, as they hold programs and not memory: {named}"


def _find_in_file(view: View, subject: Subject, doc: Document, own: set[str]) -> list[Mention]:
    path = doc.path
    about = f"{doc.title}, {counted(len(doc.facts), 'fact')}" if is_markdown(path) else path
    marks = tuple(match.span for match in subject.find(about) if match.certain)
    whole = Mention(path, "file", "delete", text=about, marks=marks, rows=range(len(doc.lines)))
    if path in own:
        return [whole]

    def is_theirs(link: Link) -> bool:
        return bool(own) and view.resolve(path, link.kind, link.target) in own

    inside = find_mentions(doc, subject, is_theirs, form_of(view, doc))
    if is_record(view, path):  # It keeps its place and all its lines.
        return [m._replace(kind="text", fate="redact", rows=range(0)) for m in inside if m.certain]
    mentions = [*_find_in_path(subject, path), *inside]
    if not is_memory(view, path):
        mentions = _as_not_memory(mentions)
    in_their_folder = any(map(subject.is_called, re.split("/|___", path)[:-1]))  # Logseq's too.
    if in_their_folder or (is_memory(view, path) and bears_name(doc, subject)):
        mentions.append(whole._replace(fate="keep", form="whole"))
    return mentions


def _find_in_path(subject: Subject, path: str) -> Iterator[Mention]:
    """Yield a mention for a path's certain matches, and one for each form of guess in its name."""
    folder = posixpath.dirname(path)
    spans: dict[Form, list[Span]] = {}
    for match in subject.find(path):
        if match.certain:
            spans.setdefault("name", []).append(match.span)
        elif match.span[0] >= len(folder):
            spans.setdefault(match.form, []).append(match.span)
    for form, marks in spans.items():
        mention = Mention(path, "name", "keep", form, text=path, marks=tuple(marks))
        yield mention._replace(fate="redact") if mention.certain else mention


def _as_not_memory(mentions: Iterable[Mention]) -> list[Mention]:
    """Make each a possible match. A guess at a part of the name is not worth showing here."""
    weak = ("part", "keyword")
    return [m._replace(fate="keep", form="other") for m in mentions if m.form not in weak]


def _is_telling(word: str, flats: Iterable[str]) -> bool:
    using = (flat for flat in flats if has_word(flat, word))
    return len(word) > 2 and next(islice(using, _TELLING, None), None) is None
