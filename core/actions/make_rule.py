"""Moving a memory into the agent's instructions, where it is loaded at every start."""

import re
from collections.abc import Sequence
from pathlib import Path

from memtend.core.agents.instructions import agents_of, loaded_with, path_in_view, start_folder
from memtend.core.agents.starts import rule_file
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.project_folder import project_of
from memtend.core.loading.listing import Disk
from memtend.core.loading.loaded import RuleScope
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.blocks import HEADING, Block
from memtend.core.text.carrying import context_of, is_turned, place_under, rows_to_remove
from memtend.core.text.document import Document
from memtend.core.text.encoding import join_lines
from memtend.core.text.fact_edits import fact_line, standalone
from memtend.core.text.fact_lookup import find_fact, require_text
from memtend.core.text.facts import Fact
from memtend.core.text.markers import is_promoted
from memtend.core.text.names import one_line, words
from memtend.core.text.ref import Ref, require
from memtend.core.text.statements import Statement, statement_of
from memtend.core.view import View

_MOST_READ_AGENT = "codex"  # Its AGENTS.md is what most other agents read too.
# A code span, or else what an agent takes for an import, without the sentence's punctuation.
_IMPORT = re.compile(r"(`++).*?\1|(?<![^\s*_>])(?P<path>@[^\s*`]*[^\s*_`.,;:!?)\]])")
REASON = re.compile(r"\W*(Why|How to apply)\W*:")  # Claude Code writes these after a rule.


def file_for_rules(view: View, scope: RuleScope, home: Path) -> Path:
    layout = view.layout
    agent = next(iter(agents_of(layout, home)), _MOST_READ_AGENT)
    has_workspace = any(card.type == "project" for card in view.instructions.values())
    if scope == "project" and not (project_of(layout, home) or has_workspace):
        raise MemtendError("This store belongs to no project that is known.", "Use --scope user.")
    return rule_file(agent, scope, start_folder(layout, home), home)


def make_rule(
    view: View,
    entry: str,
    fact: str | Ref | None,
    file: Path,
    *,
    line: int | None = None,
    text: str | None = None,
) -> Plan:
    """Move one fact with its context, or else a whole entry, to an instruction file.

    `text` is the entry's rule in the person's own words, in place of `entry_as_rule`.
    """
    draft, path = Draft(view), view.find(entry)
    doc, target = view.document(path), path_in_view(view.layout, file)
    if path in view.instructions or path == target:
        raise MemtendError(f"{view.name_of(path)} is an instruction file already.")
    rules = view.layout.document(target, view.read(target) or b"")
    if fact is None:
        require_whole_entry(view, doc)
        rows, rule = range(len(doc.lines)), entry_as_rule(doc) if text is None else text
        changed = _with_whole_rule(rules, require_text(rule).strip("\n").split("\n"))
        draft.warnings += [f"Dropped with the entry: {one}" for one in left_out(doc, rule)]
        draft.delete(path)
    else:
        statement = statement_of(doc, find_fact(doc, fact, line))
        rows = range(statement.rows.start, _end_with_reasons(doc, statement))
        changed = _with_rule(rules, doc, statement, rows)
        draft.put(_without_rule(view, doc, statement, rows))
    _write_rules(draft, file, rules, changed)
    if any(linked and link.row in rows for link, linked in view.links(doc)):
        draft.warnings.append("It links to other memories. Those links lead nowhere from there.")
    return draft.plan(f"Move a memory from {path} to {file.name}")._replace(preview=True)


def add_rule(view: View, files: Sequence[Path], text: str, heading: str) -> Plan:
    """Write a rule in the person's own words, under a heading if one is given, in each file."""
    draft, lines = Draft(view), [fact_line(require_text(text), None, None)]
    for file in files:
        target = path_in_view(view.layout, file)
        rules = view.layout.document(target, view.read(target) or b"")
        title = one_line(heading).lstrip("# ")
        if title:
            changed = edits.add_to_section(rules, title, lines, top=False)
        else:
            changed = edits.add_apart(rules, lines)
        _write_rules(draft, file, rules, changed)
    return draft.plan(f"Add a rule to {' and '.join(file.name for file in files)}")


def remove_rule(view: View, ref: Ref) -> Plan:
    """Take out a fact with its reasons, and its entry too if that says nothing else."""
    draft, doc = Draft(view), view.document(ref.path)
    statement = require(doc, ref)
    rows = range(statement.rows.start, _end_with_reasons(doc, statement))
    is_all = all(fact.block.start in rows for fact in doc.facts)
    if (
        is_all
        and view.layout.role(doc) == "entry"
        and ref.path not in view.layout.always_loaded(view)
    ):
        draft.delete(ref.path)
    else:
        draft.put(_without_rule(view, doc, statement, rows))
    return draft.plan(f"Remove a copy of your own rule from {ref.path}")


def _write_rules(draft: Draft, file: Path, rules: Document, changed: Document) -> None:
    changed = _without_new_imports(rules, changed)
    _require_loaded(draft, file, changed)
    if changed.data == rules.data:
        draft.warnings.append(f"{file.name} says that already, so it only leaves the memory.")
    elif draft.layout.holds(rules.path):
        draft.put(changed)
    else:
        draft.write_outside(file, changed.data)


def _without_new_imports(old: Document, new: Document) -> Document:
    """Put each new `@path` in backticks. In an instruction file, it would import that file."""
    code = new.code_rows
    known = set(old.lines)
    lines = [
        line if row in code or line in known else _IMPORT.sub(_as_code, line)
        for row, line in enumerate(new.lines)
    ]
    return new.with_text(join_lines(lines, new.text))


def _as_code(found: re.Match[str]) -> str:
    return f"`{found['path']}`" if found["path"] else found[0]


def _require_loaded(view: View, file: Path, changed: Document) -> None:
    """Refuse a rule that the agent would cut, or that would push another past its cut."""
    before = {one.path: one for one in view.loaded}
    if file not in before:
        return
    for one in loaded_with(view.layout, Path.home(), Disk({file: changed.data})):
        old = before.get(one.path)
        if old and ((one.cut and one.cut != old.cut) or one.is_fault > old.is_fault):
            message = f"With that rule, the agent would not load all of {one.path.name}."
            raise MemtendError(f"{message} {one.reason}", "Make room there first.")


def require_whole_entry(view: View, doc: Document) -> None:
    if view.layout.role(doc) != "entry" or doc.path in view.layout.always_loaded(view):
        raise MemtendError(f"{doc.path} cannot become a rule as a whole.", "Name one of its facts.")


def entry_as_rule(doc: Document) -> str:
    """Its description and its current text under a heading, with its own headings a level lower."""
    history = doc.section("History")
    end = history.start if history and history.end == len(doc.lines) else len(doc.lines)
    lines = _without_stamps(doc, range(doc.body_start, edits.content_end(doc, end)))
    body, description = "\n".join(lines).strip("\n"), doc.field("description")
    if description != doc.title and not _says(body, description):
        body = f"{fact_line(description, None, None, lead='')}\n\n{body}".strip("\n")
    if not body:
        raise MemtendError(f"{doc.path} says nothing.")
    title = doc.title if " " in doc.title else re.sub("[-_]", " ", doc.title).capitalize()
    return f"## {one_line(title)}\n\n{body}"


def left_out(doc: Document, rule: str) -> list[str]:
    """List what an entry says that a rule made of it does not, such as its History."""
    said = [doc.field("description"), *(fact.text for fact in doc.facts)]
    return [one_line(text) for text in said if not _says(rule, text)]


def _says(rule: str, text: str) -> bool:
    said = " ".join(words(text))
    return not said or f" {said} " in f" {' '.join(words(rule))} "


def _with_whole_rule(rules: Document, lines: list[str]) -> Document:
    return edits.append(rules, lines) if HEADING.match(lines[0]) else edits.add_apart(rules, lines)


def _with_rule(rules: Document, doc: Document, statement: Statement, rows: range) -> Document:
    fact, context = statement.fact, context_of(doc, statement)
    assert fact is not None
    lines = _without_stamps(doc, rows)
    is_lead_in = fact.block.kind == "paragraph" and statement.extent != statement.rows
    if fact.lead or not is_lead_in:
        lines = standalone(doc, fact, lines)
    if context or is_lead_in:
        return place_under(rules, lines, context)
    for known in rules.statements if rows == statement.rows else ():
        if words(known.text) == words(fact.text) and not is_turned(rules, known):
            return rules
    return edits.add_apart(rules, lines)


def _without_rule(view: View, doc: Document, statement: Statement, rows: range) -> Document:
    assert statement.fact is not None
    if rows == statement.rows:
        return view.layout.facts.remove(doc, statement.fact)
    return edits.remove(doc, [(rows_to_remove(doc, statement).start, rows.stop)])


def _end_with_reasons(doc: Document, statement: Statement) -> int:
    """Where a fact ends, with what is under it and the reasons that follow it."""
    end = statement.extent.stop
    for later in doc.statements:
        if later.rows.start < end:
            continue
        is_next = not "".join(doc.lines[end : later.rows.start]).strip()
        is_prose = later.fact is not None and later.fact.block.kind == "paragraph"
        if not (is_next and is_prose and REASON.match(later.text)):
            break
        end = later.extent.stop
    return end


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
