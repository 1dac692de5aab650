"""`memtend status`: what needs the person, for a prompt, a status line or a start-up hook."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from memtend.cli import output
from memtend.cli.options import command
from memtend.cli.session import Session
from memtend.cli.store_lookup import find_store
from memtend.core.broker import Broker
from memtend.core.discovery import all_stores, name_of, stores_here
from memtend.core.errors import MemtendError
from memtend.core.review.needs import Needs, needs_of
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.home_paths import current_folder


@command()
@click.option("--all", "everywhere", is_flag=True, help="Of every store.")
@click.option("--line", is_flag=True, help="One short line, or nothing. It never fails.")
@click.option("--hook", is_flag=True, help="The same, as the JSON of an agent's start-up hook.")
def status(session: Session, everywhere: bool, line: bool, hook: bool) -> None:
    """Say what needs you: secrets, cuts, proposals, changes, the inbox.

    It runs no git and reads no index, so it is quick enough for a prompt.

    \b
    Examples:
      memtend status
      memtend status --all --line
    """
    if line or hook:
        with suppress(Exception):  # A failing hook would stop the agent, or spoil each prompt.
            if said := _line([needs for _, _, needs in _needs(session, everywhere, one_line=True)]):
                output.say(json.dumps({"systemMessage": said}) if hook else said)
        return
    found = list(_needs(session, everywhere, one_line=False))
    session.answer(
        [{"root": str(root), "name": name, "needs": one._asdict()} for root, name, one in found],
        output.columns(
            [name, " · ".join(one.phrases()) or "nothing pressing"] for _, name, one in found
        ),
        empty="No store was found.",
    )


def _needs(
    session: Session, everywhere: bool, *, one_line: bool
) -> Iterator[tuple[Path, str, Needs]]:
    dirs = AppDirs.from_environment()
    places: list[tuple[Path, str | None]] = []
    if session.store is not None or os.environ.get("MEMTEND_STORE"):
        places.append((find_store(session.store, output.warn), session.layout))
    if everywhere or not places:
        stores = (all_stores if everywhere else stores_here)(current_folder(), dirs)
        places += [(store.root, store.layout) for store in stores]
    if not (places or everywhere):
        places.append((find_store(None, lambda said: None), None))
        if not one_line:
            output.warn("No store is here, so this is the default one. --all has the others.")
    seen, told = set(), set[str]() if one_line else None
    for root, layout in places:
        try:
            with Broker.open(root, layout, dirs=dirs) as broker:
                if broker.root not in seen:
                    seen.add(broker.root)
                    yield broker.root, name_of(broker.layout, dirs), needs_of(broker, told)
        except MemtendError as error:
            if len(places) == 1:
                raise
            if not one_line:
                output.warn(f"warning: {root}: {error}")


def _line(found: list[Needs]) -> str:
    needy = [needs for needs in found if any(needs)]
    total = Needs(*map(sum, zip(*needy, strict=True)))
    where = f", in {len(needy)} stores" if len(needy) > 1 else ""
    return f"memtend: {' · '.join(total.phrases())}{where}" if needy else ""
