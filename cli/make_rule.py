"""`memtend make-rule`."""

from typing import get_args

import click

from memtend.cli.options import command, entry_argument, line_option
from memtend.cli.session import Session
from memtend.core.actions import make_rule as actions
from memtend.core.loading.loaded import RuleScope


@command("make-rule", writes=True)
@entry_argument("entry")
@click.argument("fact", required=False)
@click.option(
    "--scope",
    type=click.Choice(get_args(RuleScope)),
    required=True,
    help="The project's instructions, which its team shares, or your own for every project.",
)
@line_option
@click.option("--text", metavar="TEXT", help="For a whole entry: the rule in your own words.")
def make_rule(
    session: Session,
    entry: str,
    fact: str | None,
    scope: RuleScope,
    line: int | None,
    text: str | None,
) -> None:
    """Move an entry or a fact to an instruction file.

    \b
    Examples:
      memtend make-rule ada-quill "proofs on paper" --scope user --dry-run
    """
    if fact is not None and text is not None:
        raise click.UsageError("--text goes with a whole entry, and no FACT.")
    view = session.view
    file = actions.file_for_rules(view, scope, session.broker.dirs.home)
    session.write(actions.make_rule(view, entry, fact, file, line=line, text=text), ask=True)
