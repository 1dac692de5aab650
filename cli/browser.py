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

    Without STORE or MEMTEND_STORE, it looks for your stores, and asks which if there are several.

    \b
    Examples:
      memtend open ~/Clawic/data/memory
      memtend open search --layout plain    # a folder that has a command's name
    """
    root = store or os.environ.get("MEMTEND_STORE")
    if not root:
        from memtend.core.discovery import discover, layout_of, project_without_memory

        dirs = AppDirs.from_environment()
        stores = discover(current_folder(), dirs)
        if project := project_without_memory(current_folder(), dirs):
            stores.insert(0, project)
        if len(stores) != 1 or stores[0].moves_to or layout_of(stores[0]).lost_project():
            _require_terminal()
            from memtend.tui.store_chooser import StoreChooser

            chosen = StoreChooser(dirs, stores).run_to_end()
            if chosen is None or chosen == "demo":
                return _demo("clawic") if chosen else None
            stores = [chosen]
        root, layout = str(stores[0].root), layout or stores[0].layout
    gc.disable()  # Until the first frame is up.
    with Broker.open(root, layout, refresh=False) as broker:
        _require_terminal()
        from memtend.tui.app import run

        return run(broker)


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
