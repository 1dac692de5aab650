"""Looking at a store and its entries."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from memtend.cli.options import as_of_option, command, entry_argument, instructions_option
from memtend.cli.output import columns
from memtend.cli.session import Session
from memtend.core.recall.timeline import as_of
from memtend.core.text.comments import find_comments
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.invisible import find_invisible
from memtend.core.text.names import is_markdown


@command()
def info(session: Session) -> None:
    """Say where the store is, its layout and its size.

    \b
    Examples:
      memtend info
      memtend info --store ~/notes --json
    """
    view = session.view
    entries = view.entries()
    about = {
        "root": str(view.root),
        "layout": view.layout.name,
        "entries": len(entries),
        "facts": sum(card.facts for card in entries),
    }
    session.answer(about, columns(about.items()))


@command()
@instructions_option
def ls(session: Session, instructions: bool) -> None:
    """List every markdown file, with its title and date.

    \b
    Examples:
      memtend ls
      memtend ls --json
    """
    session.wants_instructions = instructions
    session.broker.update_ages()
    cards = [card for path, card in sorted(session.view.cards.items()) if is_markdown(path)]
    cards += session.view.instructions.values()
    session.answer(
        [
            {
                "path": c.path,
                "title": c.title,
                "problem": c.problem or None,
                "updated": c.updated or None,
            }
            for c in cards
        ],
        columns((c.path, c.title, c.updated, c.problem and f"! {c.problem}") for c in cards),
        empty="The store is empty. `memtend new TITLE` makes an entry.",
    )


@command()
@entry_argument("entry")
@as_of_option(help="Only what was held true on that day.")
def show(session: Session, entry: str, day: str | None) -> None:
    """Show an entry's facts, links and backlinks.

    ENTRY is a path in the store, an id, a file's name without .md, or a title.

    \b
    Examples:
      memtend show ada-quill
      memtend show "Ada Quill" --json
    """
    view = session.view
    doc = view.document(view.find(entry))
    facts = as_of(session.broker, day).held(doc) if day else doc.facts
    fields = ("line", "date", "source", "text", "state")
    about = {
        "path": doc.path,
        "title": doc.title,
        "description": doc.field("description") or None,
        "type": doc.field("type") or None,
        "tags": doc.tags,
        "facts": [{name: getattr(fact, name) for name in fields} for fact in facts],
        "links": [{"target": link.target, "path": path} for link, path in view.links(doc)],
        "backlinks": view.backlinks(doc.path),
        "hidden": [] if day else _hidden_text(doc),
    }
    session.answer(about, _entry_lines(about, facts))


def _hidden_text(doc: Document) -> list[dict[str, Any]]:
    """List what the rendered file does not show: its comments, and its invisible characters."""
    found = [(comment.line, "comment", comment.text) for comment in find_comments(doc)]
    for line, text in enumerate(doc.lines, 1):
        found += [(line, "invisible", run.reading) for run in find_invisible(text)]
    return [{"line": line, "kind": kind, "text": text} for line, kind, text in sorted(found)]


def _entry_lines(about: dict[str, Any], facts: list[Fact]) -> Iterator[str]:
    yield about["title"]
    fields = {name: about[name] for name in ("path", "type", "description")}
    fields["tags"] = ", ".join(about["tags"])
    yield from columns((pair for pair in fields.items() if pair[1]), "  ")
    for section, group in groupby(facts, lambda fact: fact.section):
        yield ""
        if section:
            yield section
        yield from columns(row for fact in group for row in _fact_rows(fact))
    if about["hidden"]:
        yield from ["", "Hidden in the rendered file"]
        yield from columns((f"{h['line']:4}", h["kind"], h["text"]) for h in about["hidden"])
    links = dict.fromkeys(k["path"] or f"{k['target']} (not found)" for k in about["links"])
    for heading, paths in (("Links to", links), ("Linked from", about["backlinks"])):
        if paths:
            yield from ["", heading, *(f"  {path}" for path in paths)]


def _fact_rows(fact: Fact) -> Iterator[tuple[str, ...]]:
    first, *rest = fact.text.split("\n")
    state = "" if fact.state == "current" else f"  ({fact.state})"
    yield f"{fact.line:4}", fact.date or "", fact.source or "", first + state
    yield from (("", "", "", line) for line in rest)
