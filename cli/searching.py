"""The commands that use the search index."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from memtend.cli.options import command
from memtend.cli.output import columns, place, progress_bar, warn
from memtend.cli.session import Session
from memtend.core.broker import Broker
from memtend.core.checks.inbox import with_homes
from memtend.core.discovery import Found, discover, search_all, size_of
from memtend.core.layouts import layout_at
from memtend.core.review import desk_of
from memtend.core.search.query import MAX_LENGTH, require_short
from memtend.core.storage.home import Home
from memtend.core.text.names import counted, one_line


@command()
@click.argument("query", nargs=-1, required=True)
@click.option("--literal", is_flag=True, help="Match this very text, in any case, like grep.")
@click.option(
    "--limit", type=click.IntRange(min=0), default=20, metavar="N", help="20 unless told; 0 is all."
)
@click.option("--all", "everywhere", is_flag=True, help="Search every store that `stores` lists.")
def search(
    session: Session, query: tuple[str, ...], literal: bool, limit: int, everywhere: bool
) -> int:
    """Find the files that match, best first.

    A query may hold "a phrase", a prefix* and the filters tag:, type:, in: and source:.
    The exit status is 1 if nothing matches.

    \b
    Examples:
      memtend search engraver
      memtend search '"print run" in:projects' --limit 5
      memtend search --literal -- --force
    """
    text = " ".join(query)
    require_short(text)
    if everywhere:
        home = Home.from_environment()
        found, problems = search_all(_stores(session), text, limit, home, literal=literal)
        for problem in problems:
            warn(f"warning: {problem}")
        hits = [(hit, {"root": str(store.root)}, [store.name]) for store, hit in found]
    else:
        if not literal:
            _index(session.broker)
        own = session.broker.search(text, limit, literal=literal, refresh=False, wait=False)
        hits = [(hit, {}, []) for hit in own]
    fields = ("path", "title", "line", "snippet", "score", "historical")
    session.answer(
        [{name: getattr(hit, name) for name in fields} | root for hit, root, _ in hits],
        columns(
            (*name, place(hit.path, hit.line), "(superseded) " * hit.historical + hit.snippet)
            for hit, _, name in hits
        ),
        empty="Nothing matches.",
    )
    return 0 if hits else 1


@command()
def stores(session: Session) -> None:
    """List the stores around this folder and in your home folder.

    \b
    Examples:
      memtend stores
      memtend stores --json
    """
    found = [(store, size_of(store)) for store in _stores(session)]
    session.answer(
        [
            {"root": str(store.root), "layout": store.layout, "name": store.name, **size._asdict()}
            for store, size in found
        ],
        columns(
            (store.name, store.layout, counted(size.files, "file"), size.changed, str(store.root))
            for store, size in found
        ),
        empty="No store was found. Try `memtend demo`, or start one with `memtend init PATH`.",
    )
    for store in (store for store, _ in found if store.moves_to):
        warn(f"{store.root} is an old location. Run `memtend` to move it to {store.moves_to}.")


def _stores(session: Session) -> list[Found]:
    """Those that can be found, after the one that is named, if one is."""
    home, found = Home.from_environment(), []
    if named := session.store or os.environ.get("MEMTEND_STORE"):
        layout = layout_at(Path(os.path.expanduser(named)), session.layout)
        found.append(Found(layout.root, layout.name, home.abbreviate(layout.root)))
    return found + [s for s in discover(Path.cwd(), home) if not found or s.root != found[0].root]


@command()
def inbox(session: Session) -> None:
    """List the inbox's items, and where each might belong.

    \b
    Examples:
      memtend inbox
      memtend sort "files a week ahead" --into limpet-press
    """
    if session.view.layout.waiting(session.view):
        _index(session.broker)
    found = [
        {"path": path, "line": fact.line, "text": fact.text, "suggestions": [h.path for h in homes]}
        for (path, fact), homes in with_homes(desk_of(session.broker))
    ]
    session.answer(found, _inbox_lines(found), empty="The inbox is empty.")


def related(broker: Broker, text: str) -> list[str]:
    """The files that say something like this text, best first. It never waits for the index."""
    # Asked as a question, so that a file need not hold every word.
    hits = broker.search(f"{text[: MAX_LENGTH - 2]} ?", refresh=False, wait=False)
    return [hit.path for hit in hits]


def _index(broker: Broker) -> None:
    with progress_bar("Indexing") as progress:
        broker.update_index(progress)


def _inbox_lines(found: list[dict[str, Any]]) -> Iterator[str]:
    for item in found:
        yield f"{place(item['path'], item['line'])}  {one_line(item['text'])}"
        if item["suggestions"]:
            yield f"    perhaps {', '.join(item['suggestions'])}"
