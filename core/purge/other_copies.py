"""The copies of a store that a purge cannot reach, as lines for its receipt."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memtend.core.project.git import Repository
from memtend.core.project.git_process import GitError
from memtend.core.purge.subject import Subject
from memtend.core.text.names import counted

# Such files are searched in the whole repository, for the store may once have had another path.
_STORE_SUFFIXES = (".md", ".markdown", ".txt", ".yml", ".yaml", ".json", ".jsonl")
_SYNCED = r"dropbox|mobile documents|icloud|onedrive|google ?drive|nextcloud|cloudstorage"


def describe_other_copies(root: Path, subject: Subject) -> Iterator[str]:
    repository = Repository.around(root)
    if repository is not None:
        yield _describe_history(repository, subject)
    marked = any(os.path.exists(folder / ".stfolder") for folder in (root, *root.parents))
    if marked or re.search(_SYNCED, str(root), re.IGNORECASE):
        yield "The store is in a synced folder, whose service and other devices keep old versions."
    yield "Not checked: backups, cloud sync history, agents' transcripts and the disk's free space."


def _describe_history(repository: Repository, subject: Subject) -> str:
    """Count the commits with the name in their message, a path, or a line added or removed."""
    count, last_counted, has_commits = 0, "", False
    try:
        is_shallow = repository.is_shallow()
        for commit, text in repository.commit_texts(_STORE_SUFFIXES):
            has_commits = True
            if commit != last_counted and subject.is_in(text):
                count, last_counted = count + 1, commit
    except GitError as error:
        if count == 0:
            return f"The store is in a git repository, but its history was not searched: {error}."
        found = f"git history: the name is in at least {counted(count, 'commit')}."
        return f"{found} The rest could not be searched: {error}."
    if not has_commits:
        return "The store is in a git repository with no commits. Staged files were not searched."
    found = f"git history: the name is in {counted(count, 'commit')}."
    if is_shallow:
        return f"{found} This is a shallow clone: the older commits were not searched."
    return found
