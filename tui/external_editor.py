"""Editing text in the user's own editor. The command line uses this too."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from memtend.core.errors import MemtendError, cause
from memtend.core.project.programs import find_program
from memtend.core.storage import disk
from memtend.core.text.encoding import decode
from memtend.core.text.names import slug, stem

_PLUS_LINE = ("vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro")
_GOTO_FLAG = ("code", "codium", "cursor")
_COLON_LINE = ("subl", "hx", "zed")


def edit_externally(text: str, name: str, scratch: Path, line: int | None = None) -> str:
    """The editor gets a private copy, so that the save goes through the journal like any other."""
    fallback = next(filter(shutil.which, ("nano", "vi", "notepad")), "vi")
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or fallback
    data = text.encode(errors="surrogateescape")
    try:
        disk.make_private(scratch)
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            file = Path(folder, f"{slug(stem(name))}.md")
            file.write_bytes(data)
            program, *options = split_command(editor, os.name == "nt")
            status = subprocess.call([program, *options, *_file_arguments(program, file, line)])
            edited = file.read_bytes()
    except (OSError, ValueError) as error:
        why = cause(error) if isinstance(error, OSError) else error
        raise MemtendError(f"Could not run {editor}: {why}.", "Set $VISUAL or $EDITOR.") from None
    if status and edited == data:
        raise MemtendError(f"{editor} ended with status {status}.", "Nothing was changed.")
    return text if edited == data else decode(edited)


def _file_arguments(program: str, file: Path, line: int | None) -> list[str]:
    """How to tell this editor to open a file at a line. An unknown one gets the file alone."""
    name = Path(program).stem.lower()
    if line and name in _PLUS_LINE:
        return [f"+{line}", str(file)]
    if line and name in _GOTO_FLAG:
        return ["-g", f"{file}:{line}"]
    if line and name in _COLON_LINE:
        return [f"{file}:{line}"]
    return [str(file)]


def split_command(command: str, on_windows: bool) -> list[str]:
    """Split a command into its words. On Windows a backslash is no escape, and only `"` quotes."""
    if not on_windows:
        return shlex.split(command)
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape, lexer.quotes = True, "", "", '"'
    program, *arguments = lexer
    return [find_program(program) or program, *arguments]  # `code` is `code.cmd` there.
