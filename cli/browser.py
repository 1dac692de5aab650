"""Opening the browser. Start-up time counts here, so all else is imported when it is needed."""

import sys
from pathlib import Path

import click

from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.layouts import LAYOUTS
from memtend.core.storage.home import Home


@click.command("open")
@click.argument("store", required=False, type=click.Path(readable=False))
@click.option("--layout", type=click.Choice(list(LAYOUTS)), help="Read the store as this layout.")
def open_(store: str | None, layout: str | None) -> None:
    """Open a store in the browser.

    Without STORE, it is found as for any other command.

    \b
    Examples:
      memtend open ~/Clawic/data/memory
      memtend open search --layout plain    # a folder that has a command's name
    """
    with Broker.open(store or _found(store), layout, refresh=False) as broker:
        _require_terminal()
        from memtend.tui.app import run

        run(broker)


@click.command()
def demo() -> None:
    """Open the browser on a scratch copy of the sample store.

    Try any key: the copy is removed when you quit.

    \b
    Examples:
      memtend demo
    """
    from tempfile import TemporaryDirectory

    _require_terminal()
    from memtend.tui.app import run

    with TemporaryDirectory(prefix="memtend-demo-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        # The config stays the user's own, so that their themes and their choice of one apply.
        home = Home.from_environment()._replace(cache=scratch / "cache", state=scratch / "state")
        with Broker.open(_sample_in(scratch), home=home) as broker:
            run(broker, label="demo copy")


def _found(store: str | None) -> Path:
    from memtend.cli.output import warn
    from memtend.cli.stores import find_store

    return find_store(store, warn)


def _require_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        hint = "`memtend --help` lists the commands that work without one."
        raise MemtendError("The browser needs a terminal.", hint)


def _sample_in(scratch: Path) -> Path:
    """A copy of the bytes alone, for the installed files may be read-only."""
    sample, root = Path(__file__).parent.parent / "sample-store", scratch / "memory"
    for file in filter(Path.is_file, sample.rglob("*")):
        copy = root / file.relative_to(sample)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.read_bytes())
    return root
