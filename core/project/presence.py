"""Whether a project can be shown to lack a name. What it cannot see, it may still have."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from memtend.core.project.git import LARGEST_FILE_BYTES
from memtend.core.project.project_history import ProjectHistory
from memtend.core.project.words import is_binary
from memtend.core.project.work_tree import WorkTree
from memtend.core.text.names import is_at_or_under

_LARGEST_SEARCHED_BYTES = 16 * 1024 * 1024


class Presence:
    """A project's files with those of its submodules, and those that git has come to ignore."""

    def __init__(self, tree: WorkTree, history: ProjectHistory | None) -> None:
        self._tree, self._history = tree, history

    @cached_property
    def ignored(self) -> set[str]:
        """The files that git once tracked, and now ignores. They may be on any disk."""
        steps = self._history.departed_files if self._history else []
        return self._tree.ignored({step.patch.old_path for step in steps})

    @cached_property
    def is_sparse(self) -> bool:
        return self._tree.repository is not None and self._tree.repository.is_sparse()

    @cached_property
    def unseen(self) -> str:
        """Say in a clause why some of the project's files cannot be read here, if so."""
        if self.is_sparse:
            return "this sparse checkout leaves files out"
        absent = [path for path, inner in self._tree.submodules.items() if inner is None]
        return f"the submodule {absent[0]} is not checked out" if absent else ""

    def is_in_submodule(self, path: str) -> bool:
        return any(is_at_or_under(path, folder) for folder in self._tree.submodules)

    def has_path(self, name: str) -> bool:
        """Whether a file or folder goes by this name, from any folder, or moved to a submodule."""
        if f"/{name}/" in self._listing:
            return True
        last = f"/{name.rpartition('/')[2]}/"
        return any(last in f"/{path}/" for path in self.files_in_submodules)

    def has_file_stem(self, word: str) -> bool:
        return f"/{word}." in self._listing or f"/{word}/" in self._listing

    def is_on_disk(self, path: str) -> bool:
        """Git leaves an empty folder behind, which does not count."""
        try:
            return bool(os.listdir(self._tree.folder / path))
        except OSError:
            return os.path.lexists(self._tree.folder / path)

    def has_word(self, word: bytes, likely_in: Iterable[str] = ()) -> bool:
        """Whether any code has this word, even in a comment."""
        if any(_has_word(self._tree.code.get(path, b""), word) for path in likely_in):
            return True
        return _has_word(self._own_code, word) or _has_word(self._other_code, word)

    def outlying_files(self) -> Iterator[tuple[str, bytes]]:
        """Yield the files that are the project's, though no work tree lists them as its own."""
        for folder, inner in self._checked_out():
            for path in inner.files:
                yield f"{folder}/{path}", inner.read(path, _LARGEST_SEARCHED_BYTES) or b""
        for path in sorted(self.ignored):
            yield path, self._tree.read_ignored(path, _LARGEST_SEARCHED_BYTES)

    def _checked_out(self) -> list[tuple[str, WorkTree]]:
        return [(folder, inner) for folder, inner in self._tree.submodules.items() if inner]

    @cached_property
    def files_in_submodules(self) -> list[str]:
        return [f"{folder}/{path}" for folder, inner in self._checked_out() for path in inner.files]

    @cached_property
    def _listing(self) -> str:
        paths = [*self._tree.files, *self._tree.submodules, *self.files_in_submodules]
        return "".join(f"/{path}/\n" for path in paths)

    @cached_property
    def _own_code(self) -> bytes:
        return b"\n".join(self._tree.code.values())

    @cached_property
    def _other_code(self) -> bytes:
        tree = self._tree
        large = (path for path, found in tree.files.items() if found.st_size > LARGEST_FILE_BYTES)
        texts = [
            tree.read(path, _LARGEST_SEARCHED_BYTES) or b"" for path in filter(tree.is_code, large)
        ]
        texts += [data for path, data in self.outlying_files() if tree.is_code(path)]
        return b"\n".join(text for text in texts if not is_binary(text))


def _has_word(text: bytes, word: bytes) -> bool:
    at = text.find(word)
    if at < 0:
        return False
    # With the word first, the search is as quick as `find`.
    whole = re.compile(rb"%b(?<!\w%b)(?!\w)" % (re.escape(word), re.escape(word)))
    return whole.search(text, at) is not None
