"""Editing an entry's whole text, without ever losing what was typed."""

import os
import shlex
import sys
import tempfile
from pathlib import Path

import click

from memtend.cli.options import command, entry_argument
from memtend.cli.output import warn
from memtend.cli.session import Session
from memtend.core.actions import entries
from memtend.core.errors import MemtendError
from memtend.core.text.encoding import decode


@command(writes=True)
@entry_argument("entry")
@click.option("--stdin", is_flag=True, help="Take the new text from standard input.")
def edit(session: Session, entry: str, stdin: bool) -> None:
    """Edit an entry in $VISUAL or $EDITOR.

    What an agent writes meanwhile is kept. If your text cannot be saved, it is put in a file.

    \b
    Examples:
      memtend edit ada-quill
      memtend edit ada-quill --stdin < ada.md
    """
    broker, view = session.broker, session.view
    doc = view.document(view.find(entry))
    drafts = broker.dirs.cache_of(broker.root) / "drafts"
    text = _piped() if stdin else _typed(doc.text, Path(doc.path).name, drafts)
    try:
        broker.refresh()
        session.write(entries.edit(session.view, doc.path, text, base=doc.text))
    except MemtendError as error:
        marked = error.text if isinstance(error, entries.EditClash) else None
        where = _kept(marked or text, drafts)
        both = ", with theirs between conflict markers" if marked else ""
        again = shlex.join(["memtend", "edit", doc.path, "--store", str(broker.root), "--stdin"])
        kept = f"Your text is {f'in {where}' if where else 'printed above'}{both}."
        retry = f"To save it: {again} < {shlex.quote(where)}" if where else ""
        error.hint = f"{error.hint} {kept} {retry}".strip()
        raise


def _piped() -> str:
    text = decode(sys.stdin.buffer.read())
    if not text.strip():  # Most likely the command before the pipe has failed.
        raise MemtendError("Standard input was empty.", "To delete an entry, use `memtend rm`.")
    return text


def _typed(text: str, name: str, drafts: Path) -> str:
    from memtend.tui.external_editor import edit_externally

    # An editor that was named may have a window of its own. The fallback would wait for keys.
    if not (
        os.environ.get("VISUAL") or os.environ.get("EDITOR") or (sys.stdin and sys.stdin.isatty())
    ):
        hint = "Pipe the new text in with --stdin, or set $VISUAL."
        raise MemtendError("There is no terminal for an editor.", hint)
    return edit_externally(text, name, drafts)


def _kept(text: str, drafts: Path) -> str:
    """Save a draft where a purge will reach it. If even that fails, print it."""
    try:
        drafts.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(suffix=".md", dir=drafts, delete=False) as file:
            file.write(text.encode(errors="surrogateescape"))
    except OSError:
        for line in text.splitlines():
            warn(line)
        return ""
    return file.name
