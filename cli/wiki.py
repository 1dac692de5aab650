"""The wiki's commands."""

import click

from memtend.cli.options import command, entry_argument
from memtend.cli.session import Session
from memtend.core.agents.tiered.wiki import actions as wiki_actions
from memtend.core.review.wiki import clashes


@command(writes=True)
def index(session: Session) -> None:
    """Start or refresh the index. Every later write refreshes it.

    \b
    Examples:
      memtend wiki index
    """
    session.write(wiki_actions.index(session.view))


@command("compile", writes=True)
@entry_argument("entity", metavar="[ENTITY]", required=False)
def compile_pages(session: Session, entity: str | None) -> None:
    """Gather an entity's facts on one page.

    Without ENTITY, compile every page that is proposed or out of date.

    \b
    Examples:
      memtend wiki compile "Wren Alder"
      memtend wiki compile --dry-run
    """
    session.write(wiki_actions.compile_pages(session.view, clashes, entity))


@command(writes=True)
@entry_argument("entries", metavar="ENTRY...", nargs=-1, required=True)
@click.option("--force", is_flag=True, help="Even if it is recent, hot or not all on the page.")
def retire(session: Session, entries: tuple[str, ...], force: bool) -> None:
    """Archive files that a page covers: 5 a call, 20 a day.

    \b
    Examples:
      memtend wiki retire wren-alder --dry-run
      memtend wiki retire wren-alder --force --yes
    """
    session.write(wiki_actions.retire(session.view, entries, force=force), ask=True)


@command(writes=True)
@click.argument("text")
def audit(session: Session, text: str) -> None:
    """Append a block to this month's audit archive.

    \b
    Examples:
      memtend wiki audit "Basket page: 62 of 100, held back by its images"
    """
    session.write(wiki_actions.audit(session.view, text))


@click.group(commands=[index, compile_pages, retire, audit])
def wiki() -> None:
    """Gather facts on wiki pages, one for each subject (tiered).

    \b
    Examples:
      memtend wiki index
      memtend wiki compile "Wren Alder"
    """
