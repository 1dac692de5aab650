"""Text that says how to do something, and the `→ promote?` flag that marks it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memtend.core.text.document import Document, Section
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.facts import Fact
from memtend.core.text.names import one_line
from memtend.core.text.ref import ref_to
from memtend.core.text.statements import statement_of

MARK = " → promote?"
FLAG_WORD = "promote?"
FLAG = re.compile(r"\s?(?:→|->) ?promote\?(?![`'\"”])")  # In quotes, it is only spoken of.
POINTER = re.compile(r"→ skill `([^`]+)`")
_VERBS = (
    "add|always|append|apply|ask|avoid|build|bump|call|change|check|choose|clear|close|commit|"
    "configure|confirm|copy|create|define|delete|deploy|disable|do not|don['’]t|drop|edit|enable|"
    "ensure|export|fix|follow|generate|implement|import|install|keep|load|lock|make|merge|move|"
    "never|open|pass|pin|prefer|publish|pull|push|put|read|rebuild|regenerate|register|remove|"
    "rename|replace|re-?run|reset|restart|retry|run|save|send|set|start|stop|switch|tag|test|turn|"
    "update|upload|use|verify|wait|wrap|write"
)
_WHEN = r"(?:to|if|when|whenever|before|after|once|for)\b[^,:]{1,120}[,:] +"
# Many of the verbs are nouns too: “Build output is cached” is not an instruction.
_STATES = r"(?: \w+)? (?:is|are|was|were|has|have|takes|lives?|runs|fails|uses|needs)\b"
_INSTRUCTION = re.compile(
    rf"[*_]*(?:{_WHEN})?(?:(?:then|first|next|finally|so|just),? )?[*_]*(?:{_VERBS})"
    rf"(?= |[:*]*$|\*)(?!{_STATES}| of\b)",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(
    r"((?<=[.!?]) +|; +| +(?:→|->|—) +|, (?=(?:so|then) ))(?=(?:[^`]*`[^`]*`)*[^`]*$)"
    r"(?![^()]*\))"  # Neither within code nor within brackets.
)
_SHELL = re.compile(r"\s*(?:`{3,}|~{3,}) *(?:sh|bash|zsh|shell|console|powershell)\b")
_COMMAND = re.compile(r"`[a-z./][\w./-]* [^`]+`")
_ACTIONS = re.compile(r"\| *(?:do|then|action|fix|remedy|run|what to do) *(?:\||$)", re.IGNORECASE)
_STEP = re.compile(r"\s*\d+[.)]")


class FactGroup(NamedTuple):
    """Facts that go together: a line with what it introduces, a run of steps, an action table."""

    facts: tuple[Fact, ...]
    shape: str = ""  # What makes it a procedure. Empty if it only says what is true.
    plain: bool = False  # Whether it is clearly a procedure.
    heading: str = ""  # The title of the section, if it stands for one.
    doc: Document | None = None  # As it was when the facts were read.

    @property
    def text(self) -> str:
        return "\n".join(unflagged(fact.text) for fact in self.facts)

    @property
    def flags(self) -> int:
        """1 if it is flagged, and more if it was touched again since."""
        texts = [self.heading] if self.heading else map(_text_outside_code, self.facts)
        return max(len(FLAG.findall(text)) for text in texts)

    def found_in(self, doc: Document) -> "FactGroup":
        """The same facts in the file as it is now. Raises Clash if one has changed."""
        assert self.doc is not None
        facts = tuple(find_fact(doc, ref_to(self.doc, fact)) for fact in self.facts)
        return self._replace(facts=facts, doc=doc)

    @property
    def size(self) -> int:
        return sum(fact.block.end - fact.block.start for fact in self.facts)


def unflagged(text: str) -> str:
    return FLAG.sub("", text)


def fact_groups(doc: Document) -> list[FactGroup]:
    """Group the current facts. Each is in exactly one group, except pointers to skills."""
    actions = {
        row: table.rows[0]
        for table in doc.tables
        if _ACTIONS.search("|".join(["", *table.columns[1:]]))
        for row in table.rows
    }
    groups: list[list[Fact]] = []
    for fact in doc.facts:
        if fact.state == "superseded" or POINTER.search(fact.text):
            continue
        if groups and _continues_group(doc, groups[-1], fact, actions):
            groups[-1].append(fact)
        else:
            groups.append([fact])
    found = (_classify_group(doc, group, group[-1].block.start in actions) for group in groups)
    return [group._replace(doc=doc) for group in found]


def of_section(section: Section, found: Sequence[FactGroup]) -> FactGroup | None:
    """Join a section's procedures into one group, leaving out its plain facts.

    If no procedure is recognised, the person is taken to mean the whole section.
    """
    within = [one for one in found if section.body <= one.facts[0].block.start < section.end]
    chosen = [one for one in within if one.shape] or within
    facts = tuple(fact for one in chosen for fact in one.facts)
    return (
        FactGroup(facts, chosen[0].shape, heading=section.title, doc=chosen[0].doc)
        if facts
        else None
    )


def fact_part(group: FactGroup) -> str:
    """What should stay of a line that says both what is true and what to do."""
    if len(group.facts) > 1 or group.facts[0].block.kind in ("code", "row"):
        return ""
    parts = _clauses(one_line(group.text))
    kept = [(separator, clause) for separator, clause in parts if not _INSTRUCTION.match(clause)]
    if not kept or len(kept) == len(parts):
        return ""
    first_clause = kept[0][1]
    return first_clause + "".join(separator + clause for separator, clause in kept[1:])


def order_part(text: str) -> str:
    """The clauses that say what to do."""
    return "; ".join(clause for _, clause in _clauses(text) if _INSTRUCTION.match(clause))


def _clauses(text: str) -> list[tuple[str, str]]:
    parts = ["", *_CLAUSE_BREAK.split(text)] if len(text) < 5000 else ["", text]
    return list(zip(parts[::2], parts[1::2], strict=True))


def _text_outside_code(fact: Fact) -> str:
    return "" if fact.block.kind == "code" else fact.text


def _is_step(fact: Fact) -> bool:
    return bool(_STEP.match(fact.lead))


def _continues_group(doc: Document, group: list[Fact], fact: Fact, actions: dict[int, int]) -> bool:
    first, last, block = group[0], group[-1], fact.block
    if fact.section != first.section:
        return False
    lead_ins = statement_of(doc, fact).lead_ins
    is_introduced = bool(lead_ins) and lead_ins[-1].fact is last
    if block.kind == "row":
        return actions.get(block.start, block.start) != block.start or (
            block.start in actions and is_introduced
        )
    outer = next((one for one in group if one.block.kind == "item"), None)
    if outer and block.level > outer.block.level:
        return True
    if block.kind == "code":
        return is_introduced or bool(outer and _is_step(outer))
    if _is_step(fact):
        return _is_step(outer) if outer else is_introduced
    is_led = any(one.fact is first for one in lead_ins)
    listed = block.kind == "item" and first.block.kind == "paragraph" and is_led
    return listed and bool(_INSTRUCTION.match(fact.text))


def _classify_group(doc: Document, group: list[Fact], is_table: bool) -> FactGroup:
    facts = tuple(group)
    prose = [unflagged(fact.text) for fact in facts if fact.block.kind not in ("code", "row")]
    instructions = [text for text in prose if order_part(text)]
    steps = [fact.text for fact in facts if _is_step(fact)]
    action_steps = sum(bool(_INSTRUCTION.match(step) or _COMMAND.match(step)) for step in steps)
    code = [fact for fact in facts if fact.block.kind == "code"]
    if len(steps) > 1 and action_steps:
        return FactGroup(
            facts, "ordered steps", plain=action_steps > 1 and action_steps * 2 >= len(steps)
        )
    if is_table:
        return FactGroup(facts, "an action table", plain=len(facts) > 1)
    if any(_SHELL.match(doc.lines[f.block.start]) or f.text.startswith("$ ") for f in code):
        return FactGroup(facts, "commands", plain=bool(instructions))
    if instructions and any(_COMMAND.search(order_part(text)) for text in instructions):
        return FactGroup(facts, "commands")
    return FactGroup(facts, "an instruction" if instructions else "")
