"""Which commit wrote each line of a folder, and which last changed each file.

`git blame` would take a process for each file. One pass over the patches does for all, and like
`blame -w -M -C` it sees through changes of white space, and follows a line that has moved.
"""

from collections.abc import Collection, Iterator

from memtend.core.project.git import Repository
from memtend.core.project.patches import Commit, Patch, by_commit
from memtend.core.text.names import is_markdown

_MOST_COMMITS = 20_000

Blame = dict[str, dict[bytes, Commit]]  # By path, and then by `line_key`.


def line_key(line: bytes) -> bytes:
    return b"".join(line.split())


def blame(repository: Repository, only: str = "") -> Blame:
    """Find the commit of each line of the folder's markdown files, or of `only` one."""
    files: Blame = {}
    for commit, patches in reversed(list(_by_commit(repository.history(_MOST_COMMITS, only=only)))):
        leaving: dict[bytes, Commit] = {}
        for patch in patches:
            known = files.get(patch.old_path, {})
            leaving |= {key: known[key] for key in map(line_key, patch.removed) if key in known}
        renamed = {p.path: files.pop(p.old_path, {}) for p in patches if p.old_path != p.path}
        files |= renamed
        for patch in patches:
            lines = files.setdefault(patch.path, {})
            for key in map(line_key, patch.added):
                lines[key] = leaving.get(key, commit)
    return files


def last_changes(repository: Repository, paths: Collection[str]) -> dict[str, Commit]:
    """Find the last commit that changed what each of these files says. A rename is no change."""
    found = {}
    wanted = {path: path for path in paths}  # By the name that it had at the time.
    for commit, patches in _by_commit(repository.changed_paths(_MOST_COMMITS)):
        for patch in patches:
            path = wanted.pop(patch.path, None)
            if path and len(set(patch.blob_ids)) == 1:
                wanted[patch.old_path] = path
            elif path:
                found[path] = commit
        if not wanted:
            break
    return found


def _by_commit(history: Iterator[Commit | Patch]) -> Iterator[tuple[Commit, list[Patch]]]:
    for commit, patches in by_commit(history):
        yield commit, [one for one in patches if is_markdown(one.path or one.old_path)]
