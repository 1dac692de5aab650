"""Flagging a procedure, and distilling it into a skill."""

import asyncio
from functools import partial
from pathlib import Path

from memtend.core.distill import plan as distill_plan
from memtend.core.distill.findings import candidates
from memtend.core.distill.plan import Rewrite, find_group
from memtend.core.distill.procedures import FactGroup, fact_part
from memtend.core.distill.rule_drafts import draft_of
from memtend.core.distill.skills import WHEN_NEW, covers, require_project, skill_named
from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.plan import Plan
from memtend.core.text.document import Document
from memtend.core.text.excerpts import shortened
from memtend.core.text.names import slug, stem
from memtend.core.text.ref import Ref, ref_to
from memtend.tui.diffs import BLANK, Line, text_lines
from memtend.tui.drawing import fit_width, safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import after_refusal, commit
from memtend.tui.masking import mask_secrets
from memtend.tui.screens.distill import Distiller
from memtend.tui.screens.lists import Option, Picker


async def flag(context: FlowContext) -> None:
    """Once its flag is raised, the same key distils it."""
    path, group = _at_cursor(context)
    if group.flags > 1:
        await _distill(context, path, group)
        return
    flagged = await commit(
        context, lambda view: distill_plan.flag(view, path, group), facts=group.facts
    )
    if flagged and group.flags:
        context.app.toast("It keeps coming up. Press p again to distil it now.")


async def here(context: FlowContext) -> None:
    path, group = _at_cursor(context)
    marked = tuple(context.selection.marked_facts)
    await _distill(context, path, FactGroup(marked, doc=context.selection.doc) if marked else group)


async def choose(context: FlowContext) -> None:
    found = await asyncio.to_thread(candidates, context.broker.view)
    if not found:
        raise MemtendError("Nothing here reads as a procedure.")
    options = []
    for one in found:
        opening = safe_text(mask_secrets(one.opening, one.group.doc))
        label = fit_width(opening, context.app.size.width // 2).plain
        options.append(Option(one, label, f"{stem(one.path)} · {one.why}"))
    if chosen := await context.app.ask(Picker("Procedures to distil", options, large=True)):
        await _distill(context, chosen.path, chosen.group)


async def from_review(context: FlowContext, finding: Finding, heading: str) -> Plan | None:
    doc = context.broker.view.document(finding.path)
    return await _distill(context, doc.path, find_group(doc, heading or finding.refs[0]))


def _at_cursor(context: FlowContext) -> tuple[str, FactGroup]:
    doc = context.broker.view.document(context.selection.path)
    fact = context.selection.fact
    return doc.path, find_group(doc, context.selection.ref_to(fact) if fact else "")


async def _distill(context: FlowContext, path: str, group: FactGroup) -> Plan | None:
    view = context.broker.view
    doc, project = view.document(path), require_project(view.layout, context.broker.dirs.home)
    start = await _where(context, project, path, group)
    if start is None:
        return None
    rewrite = start = start._replace(rule=draft_of(group), keep=fact_part(group))
    title, error = f"Distil into the skill {start.skill}", ""
    source, judge = _source(doc, group, start), partial(distill_plan.judge, doc, group)
    while await context.app.ask(screen := Distiller(title, source, rewrite, judge, start, error)):
        rewrite, error = screen.rewrite, ""
        action = partial(
            distill_plan.distill, project=project, path=path, group=group, rewrite=rewrite
        )
        try:
            if plan := await commit(context, action):
                return plan
        except MemtendError as refusal:
            rule, error = after_refusal(rewrite.rule, refusal)
            rewrite = rewrite._replace(rule=rule)
    return None


async def _where(
    context: FlowContext, project: Path, path: str, group: FactGroup
) -> Rewrite | None:
    """Ask for the skill. Those that cover it come first, and a new one after them."""
    view = context.broker.view
    found = await asyncio.to_thread(covers, view, project, distill_plan.subject_of(path, group))
    options, others = list[Option[Rewrite]](), list[Option[Rewrite]]()
    for (name, _, skill_doc, closed), score, rule in found:
        if rule and skill_doc and not closed:
            detail = f"rewrite: {shortened(rule.text, 200)}"
            options.append(
                Option(Rewrite("", name, replaces=ref_to(skill_doc, rule)), name, detail)
            )
        if not closed:
            (options if score else others).append(Option(Rewrite("", name), name, "add a rule"))
    if all(one.skill.name != slug(stem(path)) for one in found):
        options.append(_new(stem(path)))
    about = text_lines(f"Choose a skill, or type a name. {WHEN_NEW}")
    for skill in [one.skill for one in found if one.score and one.skill.closed][:2]:
        about += text_lines(f"{skill.name} covers it, but {skill.closed}.", "warning")
    error: list[Line] = []
    while chosen := await context.app.ask(
        Picker("Which skill?", [*options, *others], [*about, *error], _new)
    ):
        try:
            return chosen._replace(skill=skill_named(view, project, chosen.skill).name)
        except MemtendError as refusal:
            error = text_lines(str(refusal), "error")
    return None


def _new(name: str) -> Option[Rewrite]:
    return Option(Rewrite("", slug(name)), slug(name), "a new skill")


def _source(doc: Document, group: FactGroup, rewrite: Rewrite) -> list[Line]:
    text = "\n".join(line for fact in group.facts for line in doc.lines_of(fact.block))
    lines = text_lines(f"Leaves {doc.path}", "heading")
    lines += [line for one in mask_secrets(text, doc).split("\n") for line in text_lines(one, "")]
    if isinstance(rewrite.replaces, Ref):
        lines += [
            BLANK,
            *text_lines("The rule it replaces", "heading"),
            *text_lines(rewrite.replaces.text, ""),
        ]
    return lines
