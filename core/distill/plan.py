"""Distilling: a procedure leaves an entry and enters a skill, rewritten as one rule."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memtend.core.distill.procedures import (
    MARK,
    POINTER,
    FactGroup,
    fact_groups,
    of_section,
    unflagged,
)
from memtend.core.distill.rule_drafts import Remark, draft_of, remarks, rule_lines
from memtend.core.distill.skills import WHEN_NEW, Skill, covers, place_of, skill_named, topics
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.shared.listed_entries import rows_in
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.blocks import cells
from memtend.core.text.document import Document, Section
from memtend.core.text.fact_edits import fact_line, reworded
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.facts import NOTE, Fact
from memtend.core.text.line_parts import split_tail
from memtend.core.text.names import fold, one_line, stem
from memtend.core.text.new_file import new_file_text
from memtend.core.text.ref import Ref, ref_to
from memtend.core.text.tables import with_cell
from memtend.core.view import View


class Rewrite(NamedTuple):
    rule: str
    skill: str = ""  # By default, the one that covers it.
    keep: str = ""  # The fact that stays in the entry.
    replaces: str | Ref = ""  # The skill's rule to rewrite in place.
    activity: str = ""  # What the pointer calls it. By default, the skill's name.


def find_group(doc: Document, wanted: str | Ref, line: int | None = None) -> FactGroup:
    """The section with this heading, or else the passage that holds this fact."""
    found = fact_groups(doc)
    sections = _headed(doc, wanted) if isinstance(wanted, str) else []
    if section := next((s for s in sections if line in (None, s.start + 1)), None):
        group = of_section(section, found)
    else:
        fact = find_fact(doc, wanted, line)
        group = next((one for one in found if fact in one.facts), None)
    if group is None:
        raise MemtendError("There is nothing there to distil.")
    return group


def flag(view: View, path: str, group: FactGroup) -> Plan:
    """Flag a passage as used. A second flag raises it: it is due now."""
    draft, doc = Draft(view), view.document(path)
    if group.flags > 1:
        raise MemtendError("Its flag is already raised.", "Distil it.")
    facts = group.found_in(doc).facts
    prose = [fact for fact in facts if fact.block.kind != "code"]
    if section := _section_of(doc, group, facts):
        row, kind = section.start, "heading"
    elif prose:
        block = next((f for f in prose if f.text != unflagged(f.text)), prose[0]).block
        row, kind = block.end - 1, block.kind
    else:
        raise MemtendError("A flag would change the code.", "Flag the line or heading above it.")
    line = doc.lines[row]
    if kind == "row":
        line = with_cell(line, len(cells(line)) - 1, _flagged(cells(line)[-1]))
    draft.put(doc.spliced(row, row + 1, [line if kind == "row" else _flagged(line)]))
    return draft.plan(f"{'Raise a flag' if group.flags else 'Flag a procedure'} in {path}")


def judge(doc: Document, group: FactGroup, rewrite: Rewrite) -> list[Remark]:
    """What is wrong with a rewrite. A rule that it replaces makes room for it."""
    lost = sum(len(one_line("\n".join(doc.lines_of(fact.block)))) for fact in group.facts)
    freed = len(rewrite.replaces.text) if isinstance(rewrite.replaces, Ref) else 0
    source = f"{group.text}\n{draft_of(group)}"  # The draft, as it stands, is a paste too.
    return remarks(source, rewrite.rule, lost - len(one_line(rewrite.keep)) + freed)


def subject_of(path: str, group: FactGroup) -> str:
    return f"{stem(path)} {unflagged(group.facts[0].section)} {group.text}"


def distill(view: View, project: Path, path: str, group: FactGroup, rewrite: Rewrite) -> Plan:
    """Write the rule into the skill, and leave a pointer in the procedure's place."""
    draft, doc = Draft(view), view.document(path)
    group = group.found_in(doc)
    skill = _target(draft, project, subject_of(path, group), rewrite)
    old = _replaced(skill, rewrite.replaces)
    said = judge(
        doc, group, rewrite._replace(replaces=ref_to(skill.doc, old) if old and skill.doc else "")
    )
    if refusals := [remark.message for remark in said if remark.refuses]:
        raise MemtendError(" ".join(refusals))
    draft.warnings += [remark.message for remark in said]
    activity = one_line(rewrite.activity) or skill.name.replace("-", " ")
    data, place = _with_rule(skill, activity, rewrite.rule, old).data, place_of(view, skill.file)
    if place == path:
        raise MemtendError(f"{path} is the skill itself.")
    if os.path.isabs(place):
        draft.write_outside(skill.file, data)
    else:
        draft.write(place, data)
    left = _shrunk(doc, group, unflagged(rewrite.keep).strip())
    _mend_hook(draft, left, group, skill)
    left = _described(left, group, skill)
    skill_folder = skill.file.parent.relative_to(project).as_posix()
    draft.put(_with_pointer(left, activity, skill.name, skill_folder))
    plan = draft.plan(f"Distil a procedure of {path} into the skill {skill.name}")
    return plan._replace(preview=True)


def _headed(doc: Document, title: str) -> list[Section]:
    wanted = fold(unflagged(title)).strip("#*_: ")
    return [s for s in doc.sections if fold(unflagged(s.title)).strip("*_: ") == wanted]


def _section_of(doc: Document, group: FactGroup, facts: Sequence[Fact]) -> Section | None:
    sections = _headed(doc, group.heading) if group.heading else []
    return next((s for s in sections if s.start < facts[0].block.start < s.end), None)


def _flagged(line: str) -> str:
    """A note such as `stale` or a block's id counts only at the end, so the flag goes before it."""
    note = NOTE.search(line)
    at = len(line[: note.start() if note else len(split_tail(line)[0])].rstrip())
    return line[:at] + MARK + line[at:]


def _target(draft: Draft, project: Path, subject: str, rewrite: Rewrite) -> Skill:
    found = [cover for cover in covers(draft, project, subject) if cover.score]
    best = next((cover for cover in found if not cover.skill.closed), None)
    name = rewrite.skill or (best.skill.name if best else "")
    if not name:
        raise MemtendError("No skill of the project's own covers it.", "Name one with --skill.")
    skill = skill_named(draft, project, name)
    rule = next((cover.rule for cover in found if cover.skill.file == skill.file), None)
    if best and not skill.doc:
        draft.warnings.append(f"The skill {best.skill.name} may cover this already. {WHEN_NEW}")
    elif rule and not rewrite.replaces:
        draft.warnings.append(
            f"Line {rule.line} of {skill.name} may cover this already: better rewrite that rule."
        )
    return skill


def _replaced(skill: Skill, wanted: str | Ref) -> Fact | None:
    if not wanted:
        return None
    if skill.doc is None:
        raise MemtendError(f"The skill {skill.name} is new, and has no rule to rewrite.")
    rule = find_fact(skill.doc, wanted)
    if rule.block.kind not in ("item", "paragraph"):
        raise MemtendError("Only a list item or a paragraph can be rewritten as a rule.")
    return rule


def _with_rule(skill: Skill, activity: str, rule: str, old: Fact | None) -> Document:
    doc = skill.doc
    if doc is None:
        return _new_skill(skill, activity, rule)
    if old:
        return doc.spliced(old.block.start, old.block.end, rule_lines(rule, old.lead))
    if section := doc.section("Rules") or doc.section("Gotchas"):
        return edits.add_to_section(doc, section.title, rule_lines(rule), top=False)
    return edits.add_apart(doc, rule_lines(rule))


def _new_skill(skill: Skill, activity: str, rule: str) -> Document:
    # An agent loads a skill by its description, and the rule has said when it applies.
    cue = re.match(r"(?i)(when|before|after|if|while) ([^→,:]{3,80}?)\s*(?:→|->|,)", rule)
    when = f"{cue[1].lower()} {one_line(cue[2])}, or " if cue else ""
    description = f"Rules for {activity}. Use {when}when a task involves {activity}."
    title = f"# {activity[:1].upper()}{activity[1:]}"
    body = "\n".join([title, "", *rule_lines(rule), ""])
    text = new_file_text({"name": skill.name, "description": description}, body)
    return Document(str(skill.file), text.encode())


def _shrunk(doc: Document, group: FactGroup, keep: str) -> Document:
    """The entry without the passage, its flags, and the headings and table heads left bare."""
    first, *rest = group.facts
    if section := _section_of(doc, group, group.facts):
        doc = doc.spliced(section.start, section.start + 1, [unflagged(doc.lines[section.start])])
    in_place = bool(keep) and first.block.kind in ("item", "paragraph")
    blocks = {fact.block for fact in (rest if in_place else group.facts)}
    rows = {block.start for block in blocks}
    starts = {table.rows[0] for table in doc.tables if table.rows and rows >= set(table.rows)}
    blocks |= {block for block in doc.blocks if block.kind == "header" and block.end in starts}
    spans = [(block.start, block.end) for block in blocks]
    if not keep:
        for one in doc.sections:
            inside = {
                b for b in doc.blocks if one.body <= b.start < one.end and b.kind != "heading"
            }
            if inside and inside <= blocks and one != doc.heading:
                spans.append((one.start, edits.content_end(doc, one.end)))
    top = min(start for start, _ in [*spans, (first.block.start, 0)])
    left = edits.remove(doc, spans)
    if in_place:
        step = first._replace(lead=re.sub(r"\d+[.)]", "-", first.lead)) if rest else first
        lines = reworded(doc, step, keep, first.date, first.source)
        return left.spliced(first.block.start, first.block.end, lines)
    if not keep:
        return left
    if first.block.kind == "row":  # A line in the midst of a table would cut it in two.
        top = next((t.rows[-1] + 1 for t in left.tables if top - 1 in t.rows or top in t.rows), top)
    return edits.insert(left, min(top, len(left.lines)), [fact_line(keep, None, None)])


def _with_pointer(doc: Document, activity: str, name: str, skill_folder: str) -> Document:
    if name in POINTER.findall(doc.text):
        return doc
    line = fact_line(
        f"{activity} → skill `{name}` (procedure lives in {skill_folder}/)", None, None
    )
    title = next((s.title for s in doc.sections if fold(s.title).startswith("pointers")), None)
    return edits.add_to_section(doc, title or "Pointers", [line], top=False)


def _rehooked(hook: str, left: Document, group: FactGroup, skill: Skill) -> str:
    """The hook, with the parts that spoke only of what has left now naming the skill."""
    stays = topics("\n".join(fact.text for fact in left.facts))
    gone = topics(f"{group.heading} {group.text}") - stays
    parts = [
        f"skill {skill.name}" if len(topics(part) & gone) > len(topics(part) & stays) else part
        for part in hook.split("; ")
    ]
    return "; ".join(dict.fromkeys(parts))


def _described(left: Document, group: FactGroup, skill: Skill) -> Document:
    was = left.field("description")
    now = _rehooked(was, left, group, skill)
    return left if now == was else edits.set_field(left, "description", now)


def _mend_hook(draft: Draft, left: Document, group: FactGroup, skill: Skill) -> None:
    """A hook may be written nowhere but in its row, where the books cannot know of it."""
    for index in draft.documents(filter(None, [draft.index_of("")])):
        for row in (row for row in rows_in(draft, index, left.path) if row.is_plain):
            at, line = row.link.row, index.lines[row.link.row]
            if gap := re.compile(r" [—–-] ").search(line, row.link.span[1]):
                hook = _rehooked(line[gap.end() :], left, group, skill)
                draft.put_bookkeeping(
                    index := index.spliced(at, at + 1, [line[: gap.end()] + hook])
                )
