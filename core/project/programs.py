"""Finding a program. Never in the current folder, which may be a stranger's clone."""

import os
import subprocess
from contextlib import suppress
from functools import cache


def search_path() -> list[str]:
    """The folders of PATH, but for those that depend on where we are."""
    return [folder for folder in os.get_exec_path() if os.path.isabs(folder)]


def find_program(name: str) -> str | None:
    """Like `shutil.which`, which on Windows looks in the current folder first."""
    endings = [""]
    if os.name == "nt" and not os.path.splitext(name)[1]:
        endings = os.environ.get("PATHEXT", ".EXE").split(os.pathsep)
    files = (os.path.join(folder, name + end) for folder in search_path() for end in endings)
    return next((one for one in files if os.path.isfile(one) and os.access(one, os.X_OK)), None)


def find_git() -> str | None:
    """Git is run without a PATH. So where `git` is a script, find the program behind it."""
    program = find_program("git")
    return program and _behind_script(program)


@cache
def _behind_script(program: str) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        with open(program, "rb") as file:
            if file.read(2) != b"#!":
                return program
        environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        environment["PATH"] = os.pathsep.join(search_path())
        asked = [program, "--exec-path"]
        folder = subprocess.check_output(asked, cwd=os.sep, env=environment, timeout=10).strip()
        if os.path.isabs(folder) and os.path.isfile(
            real := os.path.join(os.fsdecode(folder), "git")
        ):
            return real
    return program
