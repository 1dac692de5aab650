"""Recall beyond search: a block for a prompt, the graph, and the timeline."""

import click

from memtend.cli.options import as_of_option, command, entry_argument
from memtend.cli.output import columns
from memtend.cli.session import Session
from memtend.core.recall import prompt_context
from memtend.core.recall import timeline as timeline_events
from memtend.core.recall.link_graph import walk
from memtend.core.text.excerpts import shortened
from memtend.core.text.names import place


@command(instructions=False)
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--budget",
    help="The most characters to print.",
    type=click.IntRange(min=1),
    default=prompt_context.BUDGET,
    show_default=True,
    metavar="CHARS",
)
def context(session: Session, query: tuple[str, ...], budget: int) -> int:
    """Print matching facts with their sources, ready for a prompt.

    The exit status is 1 if nothing matches, or if no match fits the budget.

    \b
    Examples:
      memtend context "who binds the atlas?" --budget 1500
    """
    session.update_index()
    text, sources = prompt_context.context(session.broker, " ".join(query), budget)
    cited = [{"path": path, "line": line} for path, line in sources]
    session.answer(
        {"text": text, "sources": cited}, text.splitlines(), empty="Nothing matches, or fits."
    )
    return 0 if text else 1


@command(instructions=False)
@entry_argument("entry")
@click.option("--depth", type=click.IntRange(1, 5), default=2, show_default=True, metavar="N")
def links(session: Session, entry: str, depth: int) -> None:
    """List the links around an entry, in both directions.

    \b
    Examples:
      memtend links ada-quill --depth 1
    """
    view = session.view
    edges = walk(view, [view.find(entry)], depth)
    session.answer(
        [{"from": e.source, "to": e.target, "type": e.type, "depth": e.depth} for e in edges],
        columns((str(e.depth), e.source, f"{e.type or ''} →".strip(), e.target) for e in edges),
        empty="It has no links.",
    )


@command(instructions=False)
@entry_argument("entry", required=False, metavar="[ENTRY]")
@as_of_option(help="Start from this day.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=50,
    metavar="N",
    help="Show at most N lines; 0 shows all. Default: 50.",
)
def timeline(session: Session, entry: str | None, day: str | None, limit: int) -> None:
    """List dated facts, daily notes and operations, newest first.

    \b
    Examples:
      memtend timeline
      memtend timeline ada-quill --as-of 2026-06-30
    """
    path = session.view.find(entry) if entry else None
    events = timeline_events.timeline(session.broker, limit, path=path, until=day)
    session.answer(
        [event._asdict() for event in events],
        columns(
            (e.date, e.kind, place(e.path or "", e.line), shortened(e.text, 200)) for e in events
        ),
        empty="There are no dated facts, daily notes or operations to list.",
    )
