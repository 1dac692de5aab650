"""What an agent loads when it starts in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from memtend.cli.options import FOLDER, reveal_option
from memtend.cli.output import columns, say, say_json, warn
from memtend.core.agents import starts
from memtend.core.agents.registry import WITH_RULES
from memtend.core.errors import NotFound
from memtend.core.loading.loaded import Loaded, tokens_at_start
from memtend.core.storage.home_paths import abbreviate
from memtend.core.text.budget import describe_cut
from memtend.core.text.encoding import split_lines
from memtend.tui.masking import mask_secrets

_FIELDS = ("agent", "path", "when", "reason", "lines", "characters", "tokens", "cut")


@click.command()
@click.argument("folder", default=".", type=FOLDER)
@click.option("--agent", type=click.Choice(WITH_RULES), help="Only this agent.")
@click.option("--text", "as_text", is_flag=True, help="Print the text that is loaded at start.")
@click.option("--follow-outside", is_flag=True, help="Read imports from outside the project.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
@reveal_option
def loads(
    folder: str, agent: str | None, as_text: bool, follow_outside: bool, as_json: bool
) -> None:
    """List what an agent loads when it starts in a folder.

    It shows each file in order, what is cut, and what loads only later or never. Tokens are an
    estimate. It needs no store.

    \b
    Examples:
      memtend loads
      memtend loads ~/code/kiln-shop --agent codex
      memtend loads --agent claude --text
    """
    start, home = Path(os.path.realpath(os.path.expanduser(folder))), Path.home()
    if not os.path.isdir(start):
        raise NotFound(f"{folder} is not a folder.", "Give the folder in which the agent starts.")
    names = [agent] if agent else starts.agents_used_in(start, home)
    asked = {name: starts.loads(name, start, home, follow_outside=follow_outside) for name in names}
    found = {name: files for name, files in asked.items() if files}
    if as_json:
        say_json([_as_json(file, as_text) for files in found.values() for file in files])
        return
    if not found:
        warn(f"{agent} loads no file here." if agent else "No agent loads a file here.")
    for at, (name, files) in enumerate(found.items()):
        if at:
            say()
        if len(found) > 1 or not as_text:
            say(f"{name}: about {tokens_at_start(files):,} tokens at start", bold=True)
        if as_text:
            lines = split_lines(mask_secrets(starts.joined_text(files)).replace("\r\n", "\n"))
        else:
            lines = columns(_rows(files, start, home), indent="  ")
        for line in lines:
            say(line)


def _as_json(file: Loaded, with_text: bool) -> dict[str, object]:
    fields = {name: getattr(file, name) for name in _FIELDS} | {"path": str(file.path)}
    return fields | {"text": file.text} if with_text else fields


def _rows(files: list[Loaded], start: Path, home: Path) -> Iterator[tuple[str, ...]]:
    for file in files:
        lines = f"{file.lines:>5,} {'line' if file.lines == 1 else 'lines'}"
        tokens = f"{file.tokens:>6,} {'token' if file.tokens == 1 else 'tokens'}"
        cut = f"Cut: {describe_cut(file.cut)}." if file.cut else ""
        note = f"{cut} {file.reason}".strip()
        yield (
            file.when,
            lines if file.is_readable else "",
            tokens if file.text else "",
            f"{abbreviate(file.path, home, start)}  {note}",
        )
