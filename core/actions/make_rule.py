"""Moving a memory into the agent's instructions, where it is loaded at every start."""

import re
from pathlib import Path

from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.project_folder import project_of
from memtend.core.loading.agents import rule_file
from memtend.core.loading.instructions import agents_of, path_in_view, start_folder
from memtend.core.loading.loaded import RuleScope
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.blocks import Block
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line, standalone
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.facts import Fact
from memtend.core.text.markers import is_promoted
from memtend.core.text.names import fold, one_line
from memtend.core.view import View

_MOST_READ_AGENT = "codex"  # Its AGENTS.md is what most other agents read too.
_REASON = re.compile(r"\W*(Why|How to apply)\W*:")  # Claude Code writes these after a rule.


def file_for_rules(view: View, scope: RuleScope, home: Path) -> Path:
    layout = view.layout
    agent = next(iter(agents_of(layout, home)), _MOST_READ_AGENT)
    has_workspace = any(card.type == "project" for card in view.instructions.values())
    if scope == "project" and not (project_of(layout, home) or has_workspace):
        raise MemtendError("This store belongs to no project that is known.", "Use --scope user.")
    return rule_file(agent, scope, start_folder(layout, home), home)


def make_rule(
    view: View, entry: str, fact: str | Fact | None, file: Path, *, line: int | None = None
) -> Plan:
    """Move one fact, or else a whole entry under its title, to the end of an instruction file."""
    draft, path = Draft(view), view.find(entry)
    doc, target = view.document(path), path_in_view(view.layout, file)
    if path in view.instructions or path == target:
        raise MemtendError(f"{view.name_of(path)} is an instruction file already.")
    if fact is None:
        if view.layout.role(doc) != "entry" or path in view.layout.always_loaded(view):
            raise MemtendError(f"{path} cannot become a rule as a whole.", "Name one of its facts.")
        rows, lines = range(len(doc.lines)), _entry_as_rule(doc)
        draft.delete(path)
    else:
        old = find_fact(doc, fact, line)
        rows = range(old.block.start, _end_with_reasons(doc, old))
        lines = standalone(doc, old, _without_stamps(doc, rows))
        has_nested = rows.stop > old.block.end
        rest = edits.remove(doc, [(old.block.end, rows.stop)]) if has_nested else doc
        draft.put(view.layout.facts.remove(rest, old))
    _write_rule(draft, file, target, lines)
    if any(linked and link.row in rows for link, linked in view.links(doc)):
        draft.warnings.append("It links to other memories. Those links lead nowhere from there.")
    return draft.plan(f"Move a memory from {path} to {file.name}")._replace(preview=True)


def _end_with_reasons(doc: Document, fact: Fact) -> int:
    """Where a fact ends, with what is nested under it and the reasons that follow it."""
    end = edits.family_end(doc, fact.block)
    for later in (one for one in doc.facts if one.block.start >= end):
        is_next = not "".join(doc.lines[end : later.block.start]).strip()
        if not (is_next and later.block.kind == "paragraph" and _REASON.match(later.text)):
            break
        end = edits.family_end(doc, later.block)
    return end


def _entry_as_rule(doc: Document) -> list[str]:
    """Its current text under a heading, with its own headings a level lower."""
    history = doc.section("History")
    end = history.start if history and history.end == len(doc.lines) else len(doc.lines)
    lines = _without_stamps(doc, range(doc.body_start, edits.content_end(doc, end)))
    body = "\n".join(lines).strip("\n") or doc.field("description")
    if not body:
        raise MemtendError(f"{doc.path} says nothing.")
    title = doc.title if " " in doc.title else re.sub("[-_]", " ", doc.title).capitalize()
    return [f"## {one_line(title)}", "", *body.split("\n")]


def _without_stamps(doc: Document, rows: range) -> list[str]:
    """Some lines without our dates and notes, superseded facts, and the labels of an entry."""
    blocks: list[tuple[Block, list[str]]] = [(label.block, []) for label in doc.header_labels]
    for fact in doc.facts:
        if fact.state == "superseded":
            blocks.append((fact.block, []))
        elif _has_stamps(fact) and fact.block.kind in ("item", "paragraph"):
            blocks.append((fact.block, [fact_line(fact.text, None, None, fact.lead)]))
    replaced: dict[int, list[str]] = {}
    for block, lines in blocks:
        replaced |= {row: [] for row in range(block.start, block.end)} | {block.start: lines}
    for section in doc.sections:
        replaced[section.start] = [re.sub(r"^ *(#{1,5}) ", r"#\1 ", doc.lines[section.start])]
    return [line for row in rows for line in replaced.get(row, [doc.lines[row]])]


def _has_stamps(fact: Fact) -> bool:
    """Ours, or the annotations with which OpenClaw ends a line that it has promoted."""
    return bool(fact.source or fact.notes or (fact.tail and is_promoted(fact.section)))


def _write_rule(draft: Draft, file: Path, target: str, lines: list[str]) -> None:
    doc = draft.layout.document(target, draft.read(target) or b"")
    if any(fold(fact.text) == fold(one_line(" ".join(lines))).lstrip("- ") for fact in doc.facts):
        draft.warnings.append(f"{file.name} says that already, so it only leaves the memory.")
    elif draft.layout.holds(target):
        draft.put(edits.append(doc, lines))
    else:
        draft.write_outside(file, edits.append(doc, lines).data)
