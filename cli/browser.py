"""Opening the browser. Start-up time counts here, so all else is imported when it is needed."""

import gc
import os
import sys
from pathlib import Path

import click

from memtend.core.agents.registry import LAYOUTS
from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.home_paths import current_folder

_LAYOUT = click.Choice(list(LAYOUTS))


@click.command("open")
@click.argument("store", required=False, type=click.Path(readable=False))
@click.option("--layout", type=_LAYOUT, help="Read the store as this layout.")
def open_(store: str | None, layout: str | None) -> None:
    """Open a store in the browser.

    Without STORE or MEMTEND_STORE, it opens the store of the project that you are in, and
    elsewhere the home screen of all your stores.

    \b
    Examples:
      memtend open ~/Clawic/data/memory
      memtend open search --layout plain    # a folder that has a command's name
    """
    root, at = store or os.environ.get("MEMTEND_STORE"), None
    if not root:
        from memtend.core.discovery import all_stores, layout_of, stores_here

        dirs, folder = AppDirs.from_environment(), current_folder()
        # A sub-agent's memory is not the one that a person means by the project's.
        here = stores_here(folder, dirs)
        stores = [one for one in here if not layout_of(one).owner()] or here
        stores = stores if len(stores) == 1 else all_stores(folder, dirs)
        if len(stores) == 1 and not (stores[0].moves_to or layout_of(stores[0]).lost_project()):
            root, layout = str(stores[0].root), layout or stores[0].layout
        else:
            _require_terminal()
            gc.disable()
            from memtend.tui.home.app import HomeApp

            going = HomeApp(dirs, stores).run_to_end()
            if going is None or going == "demo":
                return _demo("clawic") if going else None
            root, layout, at = str(going.root), layout or going.layout, going.at
    gc.disable()  # Until the first frame is up.
    with Broker.open(root, layout, refresh=False) as broker:
        _require_terminal()
        from memtend.tui.app import run

        return run(broker, at=at)


@click.command()
@click.option("--layout", type=_LAYOUT, default="clawic", help="The layout of the sample.")
def demo(layout: str) -> None:
    """Open the browser on a scratch copy of a sample store.

    Try any key: the copy is removed when you quit, and ! plays a recorded answer. With --layout
    claude, the store is in a small project that has moved on, and w finds what is no longer true.

    \b
    Examples:
      memtend demo
      memtend demo --layout claude
    """
    _require_terminal()
    _demo(layout)


def _demo(layout: str) -> None:
    from tempfile import TemporaryDirectory

    from memtend.cli.demo import RecordedAnswer, open_demo
    from memtend.tui.app import run

    with (
        TemporaryDirectory(prefix="memtend-demo-", ignore_cleanup_errors=True) as scratch,
        open_demo(layout, Path(scratch)) as broker,
    ):
        run(broker, "demo copy", RecordedAnswer(layout))


def _require_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        hint = "In one, try `memtend demo`. `memtend --help` lists the commands that need none."
        raise MemtendError("The browser needs a terminal.", hint)
