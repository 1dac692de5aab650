"""Copying in the one common terminal that does not take the escape code for it (OSC 52)."""

import os
import subprocess

from memtend.core.errors import MemtendError
from memtend.core.project.programs import find_program


def copy_where_the_terminal_cannot(text: str) -> None:
    if os.environ.get("TERM_PROGRAM") != "Apple_Terminal":
        return
    try:
        program = find_program("pbcopy") or "/usr/bin/pbcopy"
        subprocess.run([program], input=text.encode(errors="replace"), check=True, timeout=5)
    except (OSError, subprocess.SubprocessError):
        raise MemtendError(
            "Nothing was copied: this terminal needs pbcopy, which failed."
        ) from None
