"""How a name has left a project: the commit, the lines that it removed, and any new name.

A name has left only if the project itself defined it, and has it nowhere now. One that it merely
used belongs to a library, and one that it never had is usually a placeholder.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memtend.core.finding import Reason
from memtend.core.project.patches import Commit
from memtend.core.project.presence import Presence
from memtend.core.project.project_history import FileEdit, ProjectHistory, cite
from memtend.core.project.words import code_words, is_manifest
from memtend.core.project.work_tree import WorkTree
from memtend.core.text.secrets import masked
from memtend.core.truth.code_names import CodeName

_SCRIPT_FILES = re.compile(
    r"(?:^|/)(?:package\.json|deno\.jsonc?|composer\.json|makefile|justfile)$", re.IGNORECASE
)
_KEYWORDS = rb"def|class|function|func|fun|fn|const|let|var|val|type|interface|enum|struct|trait"
_DECLARES = (
    rb"\b(?:" + _KEYWORDS + rb"|module|record)\*? +(?:\([^)]*\) *|self\.)?NAME\b"
    rb"|^\s*(?:public|private|protected|internal|static) [\w<>\[\],.? ]*\bNAME *(?:[({=;]|$)"
)
_ASSIGNS = rb"^[ \t]*(?:export +)?[\"']?NAME[\"']?\??[ \t]*(?::(?!:)|=(?!=))"
# As a manifest lists a dependency: its name, and then its version or nothing.
_LISTS = (
    rb"(?i)(?:^|[\[,])[\s\"']*(?:gem [\"']|[\w.@/-]*/)?NAME"
    rb"(?:[\"']?:? *[\"=<>~!\[^{]| v\d|[\"']?,?\s*$|[\"'][,\]])"
)
_RUNS = rb"^\s*\"?NAME\"?(?: \w+)*\s*:"
_MOST_COMPARED, _MOST_SHOWN, _LONGEST_SHOWN = 20, 3, 200


class Departure(NamedTuple):
    name: str
    commit: Commit
    file: str = ""  # The one that defined it.
    new_name: str = ""
    hunk: tuple[str, ...] = ()
    how: str = "was removed"  # Unless it has a new name.

    @property
    def message(self) -> str:
        return f"{self.name} is now {self.new_name}" if self.new_name else f"{self.name} has gone"

    @property
    def reason(self) -> Reason:
        what = f"{self.how} from {self.file}" if self.file else self.how
        what = f"was renamed to {self.new_name}" if self.new_name else what
        return Reason(f"{self.name} {what} in {cite(self.commit)}", self.file, self.hunk)


class Departures:
    """Reads a project once, for all the names of a store."""

    def __init__(self, tree: WorkTree, history: ProjectHistory, presence: Presence) -> None:
        self._tree, self._history, self._presence = tree, history, presence

    def of(self, names: Collection[CodeName]) -> dict[str, Departure]:
        found = [*self._paths({name.text for name in names if name.kind == "path"})]
        if not self._presence.unseen:
            found += self._words([name for name in names if name.kind != "path"])
        return {departure.name: departure for departure in found}

    def _paths(self, names: set[str]) -> Iterator[Departure]:
        """A path may be given from any folder, so it matches by its last parts."""
        by_last_part = defaultdict(list)
        for name in sorted(names):
            by_last_part[posixpath.basename(name.strip("/"))].append(name)
        latest: dict[str, FileEdit] = {}
        for step in self._history.departed_files:
            for part in step.patch.old_path.split("/"):
                for name in by_last_part.get(part, ()):
                    if f"/{name.strip('/')}/" in f"/{step.patch.old_path}/":
                        latest.setdefault(name, step)
        for name, step in latest.items():
            if departure := self._path(name, step):
                yield departure

    def _path(self, name: str, step: FileEdit) -> Departure | None:
        path, old, presence = name.strip("/"), step.patch.old_path, self._presence
        whole = old[: f"/{old}/".rindex(f"/{path}/") + len(path)]
        is_file = whole == old
        # One word and a slash may be a route, or any folder. It counts only from the root.
        is_vague = not is_file and (name.startswith("/") or ("/" not in path and whole != path))
        if is_vague or (presence.unseen and whole != path):
            return None
        if presence.has_path(path) or self._tree.has_left_out(whole):
            return None
        if presence.is_on_disk(whole) or presence.is_in_submodule(whole):
            return None
        if old in presence.ignored:
            return None
        moved_to = self._history.renamed_to(step)
        if not moved_to:
            return Departure(name, step.commit)
        if not is_file:
            return Departure(name, step.commit, how="was emptied")
        if now := self._history.new_path(step):
            new_name = now if "/" in name else posixpath.basename(now)
            return Departure(name, step.commit, new_name=new_name)
        return Departure(name, step.commit, how=f"was moved to {moved_to}, which has gone too,")

    def _words(self, names: list[CodeName]) -> Iterator[Departure]:
        wanted: dict[bytes, list[CodeName]] = defaultdict(list)
        for name in names:
            word = name.text.partition(":")[0].encode()
            for form in {word, word.lower()}:  # Prose may give a library's name a capital.
                wanted[form].append(name)
        symbols = {name.text.encode() for name in names if name.kind == "symbol"}
        removals: dict[CodeName, list[FileEdit]] = defaultdict(list)
        for step in self._history.removed_code:
            path = step.patch.old_path
            lists_names = is_manifest(path) or _SCRIPT_FILES.search(path)
            removed = code_words(b"\n".join(step.patch.removed))
            for word in removed & (wanted.keys() if lists_names else symbols):
                for name in wanted[word]:
                    removals[name].append(step)
        for name, steps in removals.items():
            find = self._script if name.kind == "script" else self._word
            if departure := find(name, steps):
                yield departure

    def _script(self, name: CodeName, steps: list[FileEdit]) -> Departure | None:
        runs = _pattern(_RUNS, name.text)
        for path, data in self._tree.code.items():
            if _SCRIPT_FILES.search(path) and runs.search(data):
                return None
        for step in steps:
            lines = list(filter(runs.search, step.patch.removed))
            if lines and _SCRIPT_FILES.search(step.patch.old_path):
                return Departure(name.text, step.commit, step.patch.old_path, hunk=_hunk(lines))
        return None

    def _word(self, name: CodeName, steps: list[FileEdit]) -> Departure | None:
        word, presence = name.text.encode(), self._presence
        files = dict.fromkeys(step.patch.path for step in steps)  # Most are still in one of these.
        if presence.has_word(word, files) or presence.has_file_stem(name.text):
            return None
        is_surely_code = name.is_marked or "_" in name.text
        defines = defining_pattern(name.text) if is_surely_code else _pattern(_DECLARES, name.text)
        lists = _pattern(_LISTS, name.text)
        for step in steps:
            path = step.patch.old_path
            if path in presence.ignored:
                return None
            if is_manifest(path) and (lines := list(filter(lists.search, step.patch.removed))):
                if presence.has_word(word.lower(), files):
                    return None
                return Departure(name.text, step.commit, path, hunk=_hunk(lines))
            lines = [line for line in step.patch.removed if word in line and defines.search(line)]
            if lines and name.kind == "symbol":
                new = self._new_name(word, step.commit)
                added = [line for line in step.patch.added if new and new in line]
                new_name = new.decode(errors="replace")
                return Departure(name.text, step.commit, path, new_name, _hunk(lines, added))
        return None

    def _new_name(self, word: bytes, commit: Commit) -> bytes:
        """The new name, if a commit has most lines with this word again, but for that word."""
        successors, count = Counter[bytes](), 0
        whole_word = re.compile(rb"\b%b\b" % re.escape(word))
        for patch in (one.patch for one in self._history.removed_code if one.commit is commit):
            lines = [line.strip() for line in patch.removed if word in line]
            lines = list(filter(whole_word.search, lines))[:_MOST_COMPARED]
            count += len(lines)
            old_words = code_words(b"\n".join(patch.removed)) if lines else set()
            for line in lines:
                new = _words_in_place(whole_word.split(line), patch.added) - old_words
                if len(new) == 1 and len(line) >= len(word) + 4:
                    successors.update(new)
        for name, times in successors.most_common(1):
            is_clear = 2 * times >= count and (times > 1 or count == 1)
            if is_clear and self._presence.has_word(name):
                return name
        return b""


def defining_pattern(name: str) -> re.Pattern[bytes]:
    """It finds a line of code that declares this name, or assigns to it."""
    return _pattern(_DECLARES + b"|" + _ASSIGNS, name)


def _words_in_place(pieces: list[bytes], lines: Collection[bytes]) -> set[bytes]:
    """The words that, put between these pieces, give one of the lines."""
    found = set()
    for line in map(bytes.strip, lines):
        word = (
            re.match(rb"\w[\w-]*", line[len(pieces[0]) :]) if line.startswith(pieces[0]) else None
        )
        if word and word[0].join(pieces) == line:
            found.add(word[0])
    return found


def _pattern(form: bytes, name: str) -> re.Pattern[bytes]:
    return re.compile(form.replace(b"NAME", re.escape(name.encode())), re.MULTILINE)


def _hunk(removed: list[bytes], added: Collection[bytes] = ()) -> tuple[str, ...]:
    signed = [b"- " + line.strip() for line in removed[:_MOST_SHOWN]]
    signed += [b"+ " + line.strip() for line in list(added)[: len(signed)]]
    return tuple(masked(line.decode(errors="replace"))[:_LONGEST_SHOWN] for line in signed)
