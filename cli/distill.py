"""Turning procedures into skills."""

import click

from memtend.cli.options import command, entry_argument, line_option
from memtend.cli.output import columns
from memtend.cli.session import Session
from memtend.core.distill import plan as distill_plan
from memtend.core.distill.findings import candidates
from memtend.core.distill.procedures import fact_part
from memtend.core.distill.rule_drafts import draft_of
from memtend.core.distill.skills import covers, require_project
from memtend.core.text.excerpts import shortened
from memtend.core.text.names import place
from memtend.tui.masking import mask_secrets


@command(writes=True)
@entry_argument("entry", required=False, metavar="[ENTRY]")
@click.argument("fact", required=False)
@click.option("--rule", metavar="TEXT", help="The procedure, rewritten as one general rule.")
@click.option(
    "--skill", default="", metavar="NAME", help="The skill to write to. Default: the best match."
)
@click.option(
    "--keep", metavar="TEXT", help="The fact to leave in the entry, if not the suggested one."
)
@click.option(
    "--replace",
    default="",
    metavar="TEXT",
    help="Replace the skill's rule that contains this text.",
)
@click.option(
    "--activity",
    default="",
    metavar="TEXT",
    help="The first words of the line that points to the skill.",
)
@click.option("--flag", is_flag=True, help="Only set the “→ promote?” flag, or raise it.")
@line_option
def distill(
    session: Session,
    entry: str | None,
    fact: str | None,
    rule: str | None,
    keep: str | None,
    flag: bool,
    line: int | None,
    **where: str,
) -> None:
    """List procedures, or rewrite one as a rule in a skill.

    FACT may be a heading. With neither --rule nor --flag, it shows a draft and the likely skill.

    \b
    Examples:
      memtend distill
      memtend distill firings "probe has drifted" --flag
      memtend distill firings "Loading" --skill kiln-care --rule "Shelves go in cold, or they crack"
    """
    rewriting = rule is not None or keep is not None or any(where.values())
    if (flag and rewriting) or (rewriting and rule is None):
        raise click.UsageError("Give either --flag, or --rule with its options.")
    if fact is None and (flag or rewriting):
        raise click.UsageError("Give the ENTRY and the FACT.")
    view = session.view
    project = require_project(view.layout, session.broker.dirs.home)
    path = view.find(entry) if entry else None
    if path is None or fact is None:
        _list(session, path)
        return
    group = distill_plan.find_group(view.document(path), fact, line)
    keep = fact_part(group) if keep is None else keep
    if flag:
        session.write(distill_plan.flag(view, path, group))
    elif rule is not None:
        rewrite = distill_plan.Rewrite(
            rule, where["skill"], keep, where["replace"], where["activity"]
        )
        session.write(distill_plan.distill(view, project, path, group, rewrite), ask=True)
    else:
        found = covers(view, project, distill_plan.subject_of(path, group))
        best = next((one for one in found if one.score and not one.skill.closed), None)
        advice = {
            "source": group.text,
            "draft": draft_of(group),
            "keep": keep or None,
            "skill": best and best.skill.name,
            "replace": best.rule.text if best and best.rule else None,
        }
        rows = [
            (k, said)
            for k, text in advice.items()
            for said in mask_secrets(text or "").splitlines()
        ]
        session.answer(advice, columns(rows))


def _list(session: Session, path: str | None) -> None:
    found = [one for one in candidates(session.view) if path in (None, one.path)]
    session.answer(
        [
            {"path": c.path, "line": c.line, "trigger": c.trigger, "why": c.why, "text": c.opening}
            for c in found
        ],
        columns(
            (c.trigger, place(c.path, c.line), f"{shortened(c.opening, 60)}  ({c.why})")
            for c in found
        ),
        empty="Nothing here reads as a procedure.",
    )
