"""The commands that use the search index."""

from collections.abc import Iterator
from typing import Any

import click

from memtend.cli.options import command
from memtend.cli.output import columns, place, progress_bar
from memtend.cli.session import Session
from memtend.core.actions.inbox import items
from memtend.core.broker import Broker
from memtend.core.search.query import MAX_LENGTH, require_short
from memtend.core.text.names import one_line

_SUGGESTIONS = 3


@command()
@click.argument("query", nargs=-1, required=True)
@click.option("--literal", is_flag=True, help="Match this very text, in any case, like grep.")
@click.option(
    "--limit", type=click.IntRange(min=0), default=20, metavar="N", help="20 unless told; 0 is all."
)
def search(session: Session, query: tuple[str, ...], literal: bool, limit: int) -> int:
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
    if not literal:
        _index(session.broker)
    hits = session.broker.search(text, limit, literal=literal, refresh=False, wait=False)
    fields = ("path", "title", "line", "snippet", "score", "historical")
    session.answer(
        [{name: getattr(hit, name) for name in fields} for hit in hits],
        columns((place(h.path, h.line), "(superseded) " * h.historical + h.snippet) for h in hits),
        empty="Nothing matches.",
    )
    return 0 if hits else 1


@command()
def inbox(session: Session) -> None:
    """List the inbox's items, and where each might belong.

    \b
    Examples:
      memtend inbox
      memtend sort "files a week ahead" --into limpet-press
    """
    if waiting := items(session.view):
        _index(session.broker)
    found = [
        {
            "path": path,
            "line": fact.line,
            "text": fact.text,
            "suggestions": _homes(session.broker, fact.text),
        }
        for path, fact in waiting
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


def _homes(broker: Broker, text: str) -> list[str]:
    cards = filter(None, map(broker.view.card, related(broker, text)))
    paths = [c.path for c in cards if c.role == "entry" and not broker.layout.is_archived(c.path)]
    return paths[:_SUGGESTIONS]


def _inbox_lines(found: list[dict[str, Any]]) -> Iterator[str]:
    for item in found:
        yield f"{place(item['path'], item['line'])}  {one_line(item['text'])}"
        if item["suggestions"]:
            yield f"    perhaps {', '.join(item['suggestions'])}"
