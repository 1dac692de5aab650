"""A line that stands twice. Its rule says where: `copy` if an instruction file has it too,
`duplicate-fact` if it is a whole fact of two entries, and else `repeat`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from memtend.core.actions.corrections import correct
from memtend.core.actions.member_sheet import member_sheet
from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Finding, acting, finding_key, no_change
from memtend.core.language.claims import gist
from memtend.core.language.likeness import candidate_pairs, rewords, says_as_much, terms_of
from memtend.core.plan import Correction, Plan
from memtend.core.text.carrying import context_key, context_of
from memtend.core.text.document import Document
from memtend.core.text.excerpts import excerpt
from memtend.core.text.facts import Fact
from memtend.core.text.names import words
from memtend.core.text.ref import Ref, ref_to, require
from memtend.core.text.sentences import ends_in_colon
from memtend.core.text.statements import Statement, statement_of
from memtend.core.text.status_words import forbids, is_standing_rule, says_removed
from memtend.core.truth.current import claiming_documents, current_statements, sentences_of
from memtend.core.truth.duplicate_entries import duplicate_entry_findings, is_marked_distinct
from memtend.core.view import View

_CODE_OR_PATH = re.compile(r"`[^`]*`|\S*[/\\]\S+\.\w+")
_MACHINE_READ = re.compile(r"[\w.-]+::\s|\{\{.*\}\}$")  # A property, or an embed.
_LINK = re.compile(r"\[\[|\]\(|→")
_FEWEST_WORDS = 3  # That two lines must share, beside code, paths and numbers.
_FEWEST_TERMS_ALONE, _FEWEST_IF_DATED = 6, 8  # For a line that does not name its subject.
_MOST_TWINS = 2  # What stands in more places is a refrain, such as a line of a template.


class _Said(NamedTuple):
    """A fact, or one sentence of a long one."""

    doc: Document
    fact: Fact
    text: str

    @property
    def statement(self) -> Statement:
        return statement_of(self.doc, self.fact)


def repeat_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    merging = {frozenset(ref.path for ref in one.refs) for one in duplicate_entry_findings(context)}
    for finding in context.remembered("repeats", view, (), lambda: list(_find(view))):
        copy, kept = finding.refs
        # Which of the two was taken for the copy makes no difference to “keep both”.
        reverse = finding_key(finding.rule, kept.path, f"{kept.words}\0{copy.words}")
        if not context.is_muted(reverse) and frozenset((copy.path, kept.path)) not in merging:
            yield finding


def by_pair_of_files(view: View, repeats: Iterable[Finding]) -> Iterator[Finding]:
    """Make one question of all that two files both say."""
    groups: dict[frozenset[str], list[Finding]] = defaultdict(list)
    for finding in repeats:
        groups[frozenset(ref.path for ref in finding.refs)].append(finding)
    for members in groups.values():
        first = members[0]
        one, other = (view.name_of(ref.path) for ref in first.refs)
        where = f"twice in {one}" if one == other else f"in both {one} and {other}"
        message = f"{len(members)} lines stand {where}"
        sheet = partial(member_sheet, message, members)
        choices = (Choice("l", "line by line", opens=sheet), no_change("y", "keep them all"))
        about = "\0".join(member.about for member in members)
        bundle = first._replace(
            message=message, choices=choices, about=about, members=tuple(members)
        )
        yield first if len(members) == 1 else bundle._replace(suggests=True)


def _find(view: View) -> Iterator[Finding]:
    unseen = {path for path, card in view.instructions.items() if not card.reaches_agent}
    docs = [doc for doc in claiming_documents(view) if doc.path not in unseen]
    lines = [said for doc in docs for said in _lines_of(doc)]
    pairs = []
    for first, second in candidate_pairs([terms_of(said.text) for said in lines]):
        if pair := _as_copy_and_kept(view, lines[first], lines[second]):
            pairs.append(pair)
    twins = Counter(id(said) for pair in pairs for said in pair)
    current: dict[str, set[Statement]] = {}
    asked: set[Statement] = set()  # No line is asked about twice, nor removed for one that may go.
    for copy, kept in pairs:
        for doc in (copy.doc, kept.doc):
            if doc.path not in current:
                current[doc.path] = set(current_statements(view, doc))
        is_current = all(said.statement in current[said.doc.path] for said in (copy, kept))
        is_refrain = max(twins[id(copy)], twins[id(kept)]) > _MOST_TWINS
        if not is_current or (is_refrain and kept.doc.path not in view.instructions):
            continue
        if copy.statement not in asked and kept.statement not in asked:
            asked.add(copy.statement)
            yield _finding(view, copy, kept)


def _lines_of(doc: Document) -> Iterator[_Said]:
    for fact in doc.facts:
        if fact.state == "current" and fact.block.kind in ("item", "paragraph"):
            for text in sentences_of(fact.text):
                yield _Said(doc, fact, text)


def _as_copy_and_kept(view: View, one: _Said, other: _Said) -> tuple[_Said, _Said] | None:
    """The copy says no more than the other. Where both do, it is the one that is not loaded."""
    if one.fact is other.fact:
        return None
    pairs = [(copy, kept) for copy, kept in ((other, one), (one, other)) if _repeats(copy, kept)]
    pairs = [(copy, kept) for copy, kept in pairs if copy.doc.path not in view.instructions]
    if not pairs or not _have_one_setting(view, one, other):
        return None
    loaded = view.layout.always_loaded(view)
    return min(pairs, key=lambda pair: pair[0].doc.path in loaded)


def _repeats(copy: _Said, kept: _Said) -> bool:
    if not (says_as_much(kept.text, copy.text) and rewords(kept.text, copy.text)):
        return False
    if _LINK.search(copy.text):
        return False  # Each entry needs its own way to another.
    for text in (copy.text, kept.text):
        if ends_in_colon(text) or says_removed(text) or _MACHINE_READ.match(text):
            return False
    return len(_own_words(copy.text) & _own_words(kept.text)) >= _FEWEST_WORDS


def _have_one_setting(view: View, one: _Said, other: _Said) -> bool:
    """Whether nothing around the two lines makes them be about different things."""
    mine, theirs = one.statement, other.statement
    if any(s.kind != "fact" or s.extent != s.rows for s in (mine, theirs)):
        return False  # An index row repeats its entry on purpose, and a parent is more than a line.
    if _sense_of(one) != _sense_of(other):
        return False
    if one.doc is not other.doc and is_marked_distinct(view, one.doc, other.doc):
        return False
    if one.doc is other.doc:
        # Within a file, headings part subjects, and a list's items are alike in all but theirs.
        is_beside = context_key(one.doc, mine) == context_key(other.doc, theirs)
        return is_beside and terms_of(one.text) == terms_of(other.text)
    return other.doc.path in view.instructions or _names_its_subject(one)


def _sense_of(said: _Said) -> tuple[object, ...]:
    """What two lines must share of their context: the lead-ins, and whether a heading forbids."""
    context = context_of(said.doc, said.statement)
    # A sentence that merely has a list straight under it does not bear on that list.
    outer = (one for one in context if one.fact and (one.leads_list or one.fact.lead))
    lead_ins = [words(one.text) for one in outer]
    return lead_ins, any(forbids(above.text) for above in context)


def _names_its_subject(said: _Said) -> bool:
    """“Prefers email to calls” may be true of two people, or under two headings."""
    text = said.text
    if text.startswith("The ") or "`" in text or is_standing_rule(text):
        return True
    return len(terms_of(text)) >= (_FEWEST_IF_DATED if said.fact.date else _FEWEST_TERMS_ALONE)


def _own_words(text: str) -> set[str]:
    return {term for term in terms_of(_CODE_OR_PATH.sub(" ", text)) if not term.isdigit()}


def _finding(view: View, copy: _Said, kept: _Said) -> Finding:
    left, right = (ref_to(said.doc, said.fact, said.text) for said in (copy, kept))
    rule, about = "repeat", f"{copy.text}\0{kept.text}"
    message = f"“{excerpt(copy.text, 80)}” is said twice"
    choices = [_remove_choice(view, "x", left, right)]
    if right.path in view.instructions:
        rule, message = (
            "copy",
            f"{view.name_of(right.path)} already says “{excerpt(copy.text, 70)}”",
        )
    elif says_as_much(copy.text, kept.text):
        choices.append(_remove_choice(view, "2", right, left))
    if _is_fact_of_two_entries(view, copy, kept):
        # Its key is that of the first of the two paths, whichever is the copy.
        left, right = sorted((left, right))
        rule, about = "duplicate-fact", "\0".join((right.path, *gist(left.words)))
        choices = [_link_choice("1", right, left), _link_choice("2", left, right)]
        if _claim_to(view, right) > _claim_to(view, left):
            choices.reverse()
    choices.append(no_change("y", "keep both"))
    return Finding(
        rule, (left, right), message, choices=tuple(choices), about=about, suggests=False
    )


def _claim_to(view: View, ref: Ref) -> int:
    """A fact belongs in the entry whose title speaks of it."""
    return len(terms_of(view.document(ref.path).title) & terms_of(ref.words))


def _is_fact_of_two_entries(view: View, one: _Said, other: _Said) -> bool:
    loaded = view.layout.always_loaded(view)
    for doc, fact, text in (one, other):
        card = view.card(doc.path)
        if card is None or card.role != "entry" or doc.path in loaded or text != fact.text:
            return False
        if any(link.row == fact.block.start for link in doc.links):
            return False
    return one.doc is not other.doc and gist(one.text) == gist(other.text)


def _remove_choice(view: View, key: str, copy: Ref, kept: Ref) -> Choice:
    where = f"line {copy.line}" if copy.path == kept.path else view.name_of(copy.path)
    return Choice(key, f"remove it from {where}", acting(_replace_copy, copy, kept))


def _link_choice(key: str, copy: Ref, kept: Ref) -> Choice:
    act = acting(_replace_copy, copy, kept, links=True)
    return Choice(key, f"keep it in {kept.path}, and link", act)


def _replace_copy(view: View, copy: Ref, kept: Ref, *, links: bool = False) -> Plan:
    """If the line that is to stay has gone, its copy must not go too."""
    require(view.document(kept.path), kept)
    text = f"See {view.layout.links.write(view, copy.path, kept.path)}" if links else ""
    return correct(view, [Correction(copy, text)])._replace(endings=())
