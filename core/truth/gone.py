"""`gone`: a line names something that the project had when the line was written, and has no more.

A name that the project never had is usually a library's or a placeholder, and is not raised.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memtend.core.project.project_history import (
    MOST_HOLDERS,
    FileChange,
    PastCommit,
    ProjectHistory,
)
from memtend.core.project.words import code_words, is_manifest
from memtend.core.storage.ages import Age
from memtend.core.text import status_words
from memtend.core.text.excerpts import excerpt
from memtend.core.text.names import counted
from memtend.core.truth.code_names import CodeName, has_shape_of_symbol, names_in
from memtend.core.truth.inquiry import Inquiry
from memtend.core.truth.passages import Passage
from memtend.core.truth.suspect import Suspect, cite, place_of

_SCRIPT_FILES = re.compile(
    r"(?:^|/)(?:package\.json|deno\.jsonc?|composer\.json|makefile|justfile)$", re.I
)
_KEYWORDS = rb"def|class|function|func|fun|fn|const|let|var|val|type|interface|enum|struct|trait"
_DECLARES = rb"\b(?:" + _KEYWORDS + rb")\*? +(?:\([^)]*\) *)?%b\b"
_ASSIGNS = rb"^[ \t]*(?:export +)?[\"']?%b[\"']?\??[ \t]*[:=]"
# As a manifest lists a dependency: its name, and then its version or nothing.
_LISTS = (
    rb"(?:^|[\[,])[\s\"']*(?:gem [\"']|[\w.@/-]*/)?%b"
    rb"(?:[\"']?:? *[\"=<>~!\[^{]| v\d|[\"']?,?\s*$|[\"'][,\]])"
)
_COMMENT = re.compile(rb"^[ \t]*(?://|#|/?\*|--|<!--).*|[ \t](?://|#) .*", re.MULTILINE)
_MOST_LINES = 20
_CLEAR, _JUST_AFTER_SECONDS = 0.75, 14 * 24 * 3600
_MANY = 5  # Names that left in one commit are asked about together.


class Departure(NamedTuple):
    """How a name left the project."""

    name: str
    past: PastCommit
    strength: float
    where: str = ""  # The file that had it.
    new_name: str = ""


Mention = tuple[Passage, Departure]


def gone_suspects(inquiry: Inquiry) -> Iterator[Suspect]:
    if inquiry.history is None or not inquiry.history.commits:
        return
    losses = _Losses(inquiry.history)
    stories: dict[str, list[Mention]] = defaultdict(list)
    for passage in filter(inquiry.is_about_project, inquiry.passages):
        names = names_in(passage.text, is_code=passage.kind == "code")
        files = (
            inquiry.files_of(passage) if any(name.kind == "code" for name in names) else frozenset()
        )
        found = [loss for name in names if (loss := losses.of(name, files))]
        if not found or any(map(status_words.tells_of_past, (passage.text, *passage.above[-1:]))):
            continue
        age = inquiry.age(passage)
        found = [loss for loss in found if _was_there_then(inquiry, passage, age, loss)]
        if found:
            loss = max(found, key=lambda loss: loss.strength)
            stories[os.path.basename(loss.name.rstrip("/"))].append((passage, loss))
    for mentions in _joined(list(stories.values())):
        yield _suspect(inquiry, mentions)


def _was_there_then(inquiry: Inquiry, passage: Passage, age: Age, loss: Departure) -> bool:
    """Whether the name was in the project when the line was written, as far as can be told."""
    if inquiry.view.locate(loss.name):
        return False  # It is a file of the store, which the project once held.
    if inquiry.is_after(loss.past, age):
        return True
    # Only the file's date is known, and the line may be much older. So the signs must be clearer.
    statement = passage.fact.text if passage.fact else passage.text
    if age.exact or loss.strength < _CLEAR or status_words.tells_of_past(statement):
        return False
    assert inquiry.history is not None
    is_undated = age.time >= inquiry.history.commits[0].commit.time
    is_index = inquiry.view.layout.is_index(passage.path)
    # What was written just after a removal is mostly about it.
    return is_undated or is_index or age.time - loss.past.commit.time > _JUST_AFTER_SECONDS


def _joined(stories: list[list[Mention]]) -> Iterator[list[Mention]]:
    """Join the names that one commit took: if they are many, or stand under a heading of one."""
    by_commit = defaultdict(list)
    for mentions in stories:
        by_commit[mentions[0][1].past.number].append(mentions)
    for group in by_commit.values():
        if len(group) >= _MANY:
            yield [mention for mentions in group for mention in mentions]
            continue
        group.sort(key=lambda mentions: not any(one.kind == "heading" for one, _ in mentions))
        while group:
            mentions = group.pop(0)
            headings = {(one.path, one.text) for one, _ in mentions if one.kind == "heading"}
            for other in list(group):
                if any((one.path, title) in headings for one, _ in other for title in one.above):
                    group.remove(other)
                    mentions += other
            yield mentions


def _suspect(inquiry: Inquiry, mentions: list[Mention]) -> Suspect:
    loaded = inquiry.view.layout.always_loaded(inquiry.view)
    mentions.sort(
        key=lambda pair: (
            inquiry.is_instruction(pair[0]),
            pair[0].path not in loaded,
            pair[0].kind == "code",
        )
    )
    passage, loss = mentions[0]
    age = inquiry.age(passage)
    what = f"was renamed to {loss.new_name}" if loss.new_name else "was removed"
    where = f" from {loss.where}" if loss.where and not loss.new_name else ""
    message = f"{loss.name} is now {loss.new_name}" if loss.new_name else f"{loss.name} has gone"
    others = list(dict.fromkeys(other.name for _, other in mentions if other.name != loss.name))
    others = [name for name in others if os.path.basename(name) != os.path.basename(loss.name)]
    evidence = [f"{loss.name} {what}{where} in {cite(loss.past.commit)}"]
    if others:
        message = f"{loss.name} and {counted(len(others), 'other name')} have gone"
        evidence.append(f"That commit also took {excerpt(', '.join(others), 200)}")
    return Suspect(
        "gone",
        message,
        tuple(place_of(passage, loss.name) for passage, loss in mentions),
        (*evidence, inquiry.describe_age(age)),
        loss.strength if inquiry.is_after(loss.past, age) else loss.strength - 0.1,
        f"{loss.name} {loss.past.commit.id}",
        (loss.name, loss.new_name) if loss.new_name and not others else (),
    )


class _Losses:
    """Answers, for any name, whether and how it has left the project."""

    def __init__(self, history: ProjectHistory) -> None:
        self._history = history
        self._known: dict[CodeName, Departure | None] = {}

    def of(self, name: CodeName, files: frozenset[str]) -> Departure | None:
        """`files` are those that the passage is about. Quoted code is looked for in them."""
        if name.kind == "code":
            return self._code(name.text, files)
        if name not in self._known:
            if name.kind == "path":
                self._known[name] = self._path(name.text)
            elif name.kind == "script":
                self._known[name] = self._script(name.text)
            else:
                self._known[name] = self._dependency(name.text) or self._symbol(name)
        return self._known[name]

    def _path(self, name: str) -> Departure | None:
        """A path may be given from any folder, so it matches by its last parts."""
        path = name.strip("/")
        if path not in self._left or path in self._present:
            return None
        past, change = self._left[path]
        whole = change.old_path[: f"/{change.old_path}/".rindex(f"/{path}/") + len(path)]
        if _is_on_disk(self._history.tree.folder / whole):  # Git only ignores it now.
            return None
        if whole != change.old_path:  # A folder.
            return Departure(name, past, 0.7) if "/" in name else None
        new = self._last_name(change.path, past)
        if new and "/" not in name:
            new = os.path.basename(new)
        return Departure(name, past, 0.8, new_name=new)

    def _symbol(self, name: CodeName) -> Departure | None:
        word = name.text.encode()
        removals = self._history.removals.get(word)
        if name.kind != "symbol" or not removals or name.text in self._present:
            return None
        if self._is_in_use(word):
            return None
        is_surely_code = name.is_marked or "_" in name.text
        definitions = [_DECLARES, _ASSIGNS] if is_surely_code else [_DECLARES]
        defines = re.compile(b"|".join(one % re.escape(word) for one in definitions), re.MULTILINE)
        for past, change in removals:
            if defines.search(change.removed):
                return Departure(name.text, past, 0.85, change.old_path, self._renamed(word, past))
        if not (is_surely_code and has_shape_of_symbol(name.text)):
            return None
        past, change = removals[0]
        return Departure(name.text, past, 0.7, change.old_path, self._renamed(word, past))

    def _dependency(self, name: str) -> Departure | None:
        """Prose may give a library's name a capital."""
        forms = {name.encode(), name.lower().encode()}
        if any(form in self._history.holders for form in forms):
            return None
        removals = [pair for form in sorted(forms) for pair in self._history.removals.get(form, [])]
        removals = [(past, change) for past, change in removals if is_manifest(change.old_path)]
        if not removals:
            return None
        lists = re.compile(_LISTS % re.escape(name.encode()), re.MULTILINE | re.IGNORECASE)
        for past, change in removals:
            if lists.search(change.removed):
                return Departure(name, past, 0.8, change.old_path)
        return None

    def _script(self, name: str) -> Departure | None:
        defines = re.compile(rb"^\s*\"?%b\"?(?: \w+)*\s*:" % re.escape(name.encode()), re.MULTILINE)
        word = name.partition(":")[0].encode()
        files = filter(_SCRIPT_FILES.search, self._history.tree.files)
        if any(defines.search(self._history.tree.read(path) or b"") for path in files):
            return None
        for past, change in self._history.removals.get(word, ()):
            if _SCRIPT_FILES.search(change.old_path) and defines.search(change.removed):
                return Departure(name, past, 0.85, change.old_path)
        return None

    def _code(self, text: str, files: frozenset[str]) -> Departure | None:
        """Code is often quoted as an example, so only that of a named file is judged."""
        history, piece = self._history, _squeezed(text.encode(errors="replace"))
        if any(piece in _squeezed(history.tree.read(path) or b"") for path in files):
            return None
        longest = max(code_words(text.encode(errors="replace")), key=len, default=b"")
        for past, change in history.removals.get(longest, ()):
            if change.path in files and piece in _squeezed(change.removed):
                return Departure(text, past, 0.7, change.path)
        return None

    def _is_in_use(self, word: bytes) -> bool:
        """Whether code has the word. A comment may go on naming what has gone."""
        holders = self._history.holders.get(word, [])
        if len(holders) > MOST_HOLDERS:
            return True
        texts = (_COMMENT.sub(b"", self._history.tree.read(path) or b"") for path in holders)
        return any(word in code_words(text) for text in texts)

    def _renamed(self, word: bytes, past: PastCommit) -> str:
        """The new name, if a commit has most lines with this word again, but for that word."""
        successors, count = Counter[bytes](), 0
        for change in (one for one in past.changes if word in one.removed_words):
            whole_word = re.compile(rb"\b%b\b" % re.escape(word))
            lines = [line for line in change.removed.split(b"\n") if whole_word.search(line)]
            count += len(lines[:_MOST_LINES])
            for line in lines[:_MOST_LINES]:
                first, *rest = map(re.escape, whole_word.split(line.strip()))
                same = rb"^\s*%b(\w[\w-]*)%b\s*$" % (
                    first,
                    rb"\1".join(b"(?:%b)" % r for r in rest),
                )
                new = set(re.findall(same, change.added, re.MULTILINE)) - code_words(change.removed)
                successors.update(
                    new if len(new) == 1 and len(line.strip()) >= len(word) + 4 else ()
                )
        for new_name, times in successors.most_common(1):
            if 2 * times >= count and (times > 1 or count == 1):
                return new_name.decode(errors="replace")
        return ""

    def _last_name(self, path: str, since: PastCommit) -> str:
        """Follow a renamed file to where it is now. Empty if it has been deleted."""
        for past in reversed(self._history.commits[: since.number]):
            if path in self._history.tree.files or not path:
                break
            path = next((one.path for one in past.changes if one.old_path == path), path)
        return path if path in self._history.tree.files else ""

    @cached_property
    def _left(self) -> dict[str, tuple[PastCommit, FileChange]]:
        """The last change that took away a file, by each way to name it or one of its folders."""
        left: dict[str, tuple[PastCommit, FileChange]] = {}
        for past in self._history.commits:
            for change in past.changes:
                if change.old_path not in ("", change.path):
                    for name in _ways_to_name(change.old_path):
                        left.setdefault(name, (past, change))
        return left

    @cached_property
    def _present(self) -> set[str]:
        names = {name for path in self._history.tree.files for name in _ways_to_name(path)}
        return names | {os.path.splitext(name)[0] for name in names if "/" not in name}


def _is_on_disk(path: Path) -> bool:
    """Git leaves an empty folder behind."""
    try:
        return bool(os.listdir(path))
    except OSError:
        return os.path.lexists(path)


def _ways_to_name(path: str) -> Iterator[str]:
    parts = path.split("/")
    for end in range(1, len(parts) + 1):
        for start in range(end):
            yield "/".join(parts[start:end])


def _squeezed(code: bytes) -> bytes:
    """Code without what a formatter changes."""
    return code.translate(None, b" \t\r\n\"';,")
