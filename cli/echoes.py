"""Writing a correction together with its echoes, for each command that can end a belief."""

from collections.abc import Callable

import click

from memtend.cli.output import columns, echo_json
from memtend.cli.session import Extra, Session
from memtend.core.actions.echoes import Echo, chosen_mends, find_echoes, with_echoes
from memtend.core.plan import Plan
from memtend.core.text.names import one_line, place
from memtend.core.view import View

mend_option = click.option("--mend", is_flag=True, help="Also mend the places that say the same.")
description_option = click.option(
    "--description", metavar="TEXT", help="The entry's new description."
)
row_option = click.option("--row", metavar="TEXT", help="The new words of its index row.")


def write_with_echoes(
    session: Session,
    view: View,
    plan: Plan,
    *,
    mend: bool,
    description: str | None,
    row: str | None,
    history: bool | None = None,
    ask: bool = False,
    extra: Callable[[], Extra] = Extra,
) -> None:
    echoes = find_echoes(view, plan, session.broker.related)
    mends = chosen_mends(echoes, mend, description, row)
    mended = {echo.key for echo in mends}
    left = [echo for echo in echoes if echo.key not in mended]
    first = "" if session.dry_run else "`memtend undo`, then "
    lines = [
        *_echo_lines("Also corrected, where it said:", mends),
        *_echo_lines(
            "The same is said in:",
            [echo for echo in left if echo.repeats],
            f"To mend these too: {first}repeat with --mend.",
        ),
        *_echo_lines(
            "The agent reads these first. Are they still right?",
            [echo for echo in left if not echo.repeats],
            f"If not: {first}repeat with --description TEXT or --row TEXT.",
        ),
    ]
    listed = [
        *(echo_json(echo, True) for echo in mends),
        *(echo_json(echo, False) for echo in left),
    ]
    plan = with_echoes(view, plan, mends, history=history)

    def report(after: View) -> Extra:
        own = extra()
        return Extra({**own.fields, "echoes": listed}, [*own.lines, *lines])

    session.write(plan, ask=ask, extra=report)


def _echo_lines(heading: str, echoes: list[Echo], *advice: str) -> list[str]:
    rows = columns(
        ((place(e.ref.path, e.ref.line), e.place, one_line(e.text)) for e in echoes), "  "
    )
    return [heading, *rows, *advice] if rows else []
