"""Editing text in the user's own editor. The command line uses this too."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from memtend.core.errors import MemtendError, cause
from memtend.core.storage import disk
from memtend.core.text.encoding import decode
from memtend.core.text.names import slug, stem


def edit_externally(text: str, name: str, scratch: Path) -> str:
    """The editor gets a private copy, so that the save goes through the journal like any other."""
    fallback = next(filter(shutil.which, ("nano", "vi", "notepad")), "vi")
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or fallback
    data = text.encode(errors="surrogateescape")
    try:
        disk.make_private(scratch)
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            file = Path(folder, f"{slug(stem(name))}.md")
            file.write_bytes(data)
            status = subprocess.call([*split_command(editor, os.name == "nt"), str(file)])
            edited = file.read_bytes()
    except (OSError, ValueError) as error:
        why = cause(error) if isinstance(error, OSError) else error
        raise MemtendError(f"Could not run {editor}: {why}.", "Set $VISUAL or $EDITOR.") from None
    if status and edited == data:
        raise MemtendError(f"{editor} ended with status {status}.", "Nothing was changed.")
    return text if edited == data else decode(edited)


def split_command(command: str, on_windows: bool) -> list[str]:
    """Split a command into its words. On Windows a backslash is no escape, and only `"` quotes."""
    if not on_windows:
        return shlex.split(command)
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape, lexer.quotes = True, "", "", '"'
    program, *arguments = lexer
    return [shutil.which(program) or program, *arguments]  # `code` is `code.cmd` there.
