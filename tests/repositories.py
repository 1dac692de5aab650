"""Making git repositories for tests."""

import os
import shutil
import subprocess

import pytest

from support import write

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="It needs git.")
LONG_AGO = "2020-01-01T10:00:00Z"


def git(folder, *words, when=LONG_AGO, check=True, input=None):
    """Run plain git, with none of memtend's care, and return its output."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when, "GIT_NO_LAZY_FETCH": "0"}
    command = ["git", "-C", folder, "-c", "user.name=T", "-c", "user.email=t@example.org", *words]
    done = subprocess.run(command, env=env, check=check, input=input, capture_output=True)
    return done.stdout.decode().strip()


def commit(top, files, message="Notes", when=LONG_AGO):
    """Write these files and commit everything, in a repository that is made if need be."""
    write(top, files)
    if not (top / ".git").exists():
        git(top, "init")
    git(top, "add", "--all")
    git(top, "commit", "--allow-empty", "-m", message, when=when)
    return top
