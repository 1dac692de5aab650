"""All that the command line prints passes through here, and is made safe on the way."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import click

from memtend.core.plan import Change
from memtend.core.storage.journal import Record
from memtend.core.text.document import Document
from memtend.tui.masking import Reader, mask_json, mask_secrets, versions_of
from memtend.tui.safe import escape_controls

if TYPE_CHECKING:
    from memtend.core.actions.echoes import Echo
    from memtend.core.finding import Finding
    from memtend.core.search.hits import Hit

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_WIDEST_COLUMN = 48


def say(line: str = "", *, err: bool = False, **style: Any) -> None:
    line = mask_secrets(line)
    coloured = style and not os.environ.get("NO_COLOR")
    _print(click.style(escape_controls(line), **style) if coloured else escape_controls(line), err)


def warn(line: str) -> None:
    say(line, err=True)


def say_json(document: object, read: Reader = lambda path: None, *sources: Document) -> None:
    """In ASCII, so that any file name, in any locale, is valid and harmless to a terminal."""
    _print(json.dumps(mask_json(document, read, *sources), indent=2), err=False)


def columns(rows: Iterable[Sequence[object]], indent: str = "") -> list[str]:
    table = [[str(cell) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*table, strict=True)]
    padded = ([c.ljust(w) for c, w in zip(row, widths, strict=True) if w] for row in table)
    return [indent + "  ".join(row).rstrip() for row in padded]


def change_json(change: Change | Record) -> dict[str, str]:
    source = {"from": change.source} if change.source else {}
    return {"path": change.path, "action": change.action, **source}


def finding_json(finding: "Finding") -> dict[str, object]:
    return {key: getattr(finding, key) for key in ("rule", "severity", "path", "line", "message")}


def echo_json(echo: "Echo", mended: bool) -> dict[str, object]:
    fields: dict[str, object] = {"path": echo.ref.path, "line": echo.ref.line}
    fields |= {"place": echo.place, "text": echo.text, "repeats": echo.repeats}
    return fields | {"suggestion": echo.mended, "mended": mended}


def hit_json(hit: "Hit") -> dict[str, Any]:
    return {name: value for name, value in hit._asdict().items() if name != "marks"}


def diff_json(change: Change) -> dict[str, str]:
    return {**change_json(change), "diff": "\n".join(_masked_diff(change))}


def _masked_diff(change: Change) -> list[str]:
    versions = versions_of(change)
    return [line[:1] + mask_secrets(line[1:], *versions) for line in change.diff()]


def change_line(change: Change) -> str:
    source = f"{change.source} → " if change.source else ""
    return f"{change.action:6} {source}{change.path}"


def say_diffs(changes: Iterable[Change], *, err: bool = False) -> None:
    for change in changes:
        say(change_line(change), err=err, bold=True)
        for line in _masked_diff(change):
            say(line.removesuffix("\r"), err=err, fg=_DIFF_COLOURS.get(line[:1]))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A bar on a terminal's stderr. It appears only once there is progress to show."""
    with ExitStack() as stack:
        bar = None

        def advance(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                made = click.progressbar(length=total, label=label, file=sys.stderr)
                bar = stack.enter_context(made)
            bar.update(done - bar.pos)

        yield advance if sys.stderr.isatty() else None


def _print(text: str, err: bool) -> None:
    """If the reader has gone, as after `| head`, the command carries on quietly."""
    stream = sys.stderr if err else sys.stdout
    encoding = getattr(stream, "encoding", None) or "utf-8"
    try:
        click.echo(text.encode(encoding, "backslashreplace").decode(encoding), err=err)
    except BrokenPipeError:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
