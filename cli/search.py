"""Searching a store, or all the stores that can be found."""

import os
from pathlib import Path
from typing import Any

import click

from memtend.cli.options import as_of_option, command, instructions_option
from memtend.cli.output import columns, hit_json, warn
from memtend.cli.session import Session
from memtend.core.agents.stores import layout_at
from memtend.core.broker import Broker
from memtend.core.discovery import FoundStore, all_stores, layout_of, name_of, size_of
from memtend.core.errors import Unreadable
from memtend.core.layouts.project_folder import project_of
from memtend.core.recall.timeline import as_of
from memtend.core.search.hits import Hit
from memtend.core.search.query import require_short, starts_with_exclusion
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.home_paths import current_folder
from memtend.core.text.document import Document
from memtend.core.text.names import counted, place
from memtend.tui.masking import mask_secrets


def shield_exclusions(args: list[str]) -> list[str]:
    """Put a space before a word such as `-in:archive`, which would be taken for an option."""
    if "--literal" in args:
        return args
    return [f" {word}" if starts_with_exclusion(word) else word for word in args]


@command()
@click.argument("query", nargs=-1, required=True)
@click.option("--literal", is_flag=True, help="Match the exact text, ignoring case, like grep.")
@click.option("--semantic/--no-semantic", default=None, help="Search by meaning too, or don't.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=20,
    metavar="N",
    help="Show at most N files; 0 shows all. Default: 20.",
)
@as_of_option(help="Match only what was held true on that day.")
@click.option("--all", "everywhere", is_flag=True, help="Search every store that `stores` lists.")
@instructions_option
def search(
    session: Session,
    query: tuple[str, ...],
    literal: bool,
    limit: int,
    semantic: bool | None,
    day: str | None,
    everywhere: bool,
    instructions: bool,
) -> int:
    """Find the files that match, best first.

    A query may hold "a phrase", a prefix* and the filters tag:, type:, in: and source:.
    A minus before a filter excludes. The exit status is 1 if nothing matches.

    \b
    Examples:
      memtend search engraver
      memtend search '"print run" in:projects' --limit 5
      memtend search engraver -in:archive
      memtend search workshop --as-of 2026-03-01
      memtend search --literal -- --force
    """
    text = " ".join(query)
    require_short(text)
    if instructions and (everywhere or day):
        raise click.UsageError("--instructions goes with neither --all nor --as-of.")
    if everywhere:
        results = _everywhere(session, text, limit, literal=literal, semantic=semantic, day=day)
    else:
        session.wants_instructions = instructions
        broker = session.broker
        past = as_of(broker, day) if day is not None else None
        if not literal:
            session.update_index(semantic)
        hits = broker.search(
            text, limit, literal=literal, semantic=semantic, as_of=past, refresh=False, wait=False
        )
        if broker.view.instructions:
            from memtend.core.search.instruction_hits import with_instruction_hits

            hits = with_instruction_hits(broker.view, hits, text, limit, literal=literal)
        hits = [_masked(broker, hit) for hit in hits]
        results = [(hit_json(hit), _hit_row(broker, hit)) for hit in hits]
    session.answer(
        [document for document, _ in results],
        columns(row for _, row in results),
        empty="Nothing matches.",
    )
    if not results and not everywhere:
        others = session.broker.suggest(text, as_of=past)
        if others:
            lead = "Try without --literal" if literal else "Try"
            warn(f"{lead}: {', '.join(others)}")
    return 0 if results else 1


def _everywhere(
    session: Session, text: str, limit: int, **options: Any
) -> list[tuple[dict[str, Any], list[str]]]:
    from memtend.core.recall.all_stores import opened, search_all

    with opened(_stores(session), AppDirs.from_environment()) as (brokers, unopened):
        found, problems = search_all(brokers, text, limit, **options)
        for problem in (*unopened, *problems):
            warn(f"warning: {problem}")
        results = []
        for broker, hit in found:
            hit = _masked(broker, hit)
            row = [name_of(broker.layout, broker.dirs), *_hit_row(broker, hit)]
            results.append((hit_json(hit) | {"root": str(broker.root)}, row))
        return results


def _masked(broker: Broker, hit: Hit) -> Hit:
    """A snippet may have cut away what gives a secret away, so the whole file is asked."""
    try:
        whole = Document(hit.path, broker.view.read_whole(hit.path) or b"")
    except Unreadable:
        return hit._replace(snippet="")
    return hit._replace(snippet=mask_secrets(hit.snippet, whole))


def _hit_row(broker: Broker, hit: Hit) -> list[str]:
    view, text = broker.view, hit.snippet
    if hit.historical:
        text = f"({'archived' if view.layout.is_archived(hit.path) else 'superseded'}) {text}"
    cites = view.layout.settings(view).recall_citations
    citation = " ".join(filter(None, (hit.date, hit.source))) if cites else ""
    return [place(hit.path, hit.line), citation, text]


@command()
def stores(session: Session) -> None:
    """List your stores: those that can be found, and those once opened.

    \b
    Examples:
      memtend stores
      memtend stores --json
    """
    found = _stores(session)
    described = [_store_json(store) for store in found]
    session.answer(
        described,
        columns(map(_store_row, described)),
        empty="No store was found. Try `memtend demo`, or start one with `memtend init PATH`.",
    )
    for store in (store for store in found if store.moves_to):
        warn(f"{store.root} is an old location. Run `memtend` to move it to {store.moves_to}.")
    if any(store["stranded"] for store in described):
        warn("A stranded store's project has moved or gone. See `memtend rehome --help`.")


def _store_json(store: FoundStore) -> dict[str, Any]:
    layout = layout_of(store)
    stranded = bool(layout.lost_project())
    project = None if stranded else project_of(layout, Path.home())
    return {
        "root": str(store.root),
        "layout": store.layout,
        "name": store.name,
        **size_of(store)._asdict(),
        "project": str(project) if project else None,
        "stranded": stranded,
    }


def _store_row(store: dict[str, Any]) -> list[str]:
    name = f"{store['name']} (stranded)" if store["stranded"] else store["name"]
    entries = counted(store["entries"], "entry", "entries")
    return [name, store["layout"], entries, store["changed"], store["root"]]


def _stores(session: Session) -> list[FoundStore]:
    """Those that can be found, after the one that is named, if one is."""
    dirs, found = AppDirs.from_environment(), []
    if named := session.store or os.environ.get("MEMTEND_STORE"):
        layout = layout_at(Path(os.path.expanduser(named)), session.layout)
        found.append(FoundStore(layout.root, layout.name, dirs.abbreviate(layout.root)))
    return found + [
        s for s in all_stores(current_folder(), dirs) if not found or s.root != found[0].root
    ]
