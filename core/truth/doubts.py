"""The question about a line that may no longer be true, and the choices that put it right."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from memtend.core.actions import entries
from memtend.core.actions.corrections import correct
from memtend.core.actions.echoes import apply_word_changes
from memtend.core.actions.member_sheet import member_sheet
from memtend.core.finding import Answer, Choice, Finding, Reason, acting, line_by_line, no_change
from memtend.core.plan import Correction, Plan
from memtend.core.text.fact_lookup import require_text
from memtend.core.text.index_rows import rows_of
from memtend.core.text.names import counted
from memtend.core.text.ref import Ref, locate
from memtend.core.text.secrets import masked
from memtend.core.truth.current import listed_entry
from memtend.core.view import View

_AROUND, _MOST_SHOWN = 2, 12  # Lines.
_STILL_TRUE = no_change("y", "still true")


class Fix(NamedTuple):
    """What the words would be, going by the project. Only one that `is_sure` is suggested."""

    label: str
    text: str
    is_sure: bool


def doubt(
    view: View,
    rule: str,
    ref: Ref,
    message: str,
    reasons: tuple[Reason, ...],
    story: str,
    fix: Fix | None = None,
) -> Finding:
    """Ask about one statement. `story` is what the doubt rests on: if that changes, it is new."""
    choices = [*_own_words_choices(view, ref, ()), _STILL_TRUE, *_archive_choices(view, ref.path)]
    if fix:
        choices.insert(0, Choice("r", fix.label, acting(_rewrite, Correction(ref, fix.text))))
    about, suggests = f"{ref.words}\0{story}", fix is not None and fix.is_sure
    return Finding(rule, (ref,), message, "warning", tuple(choices), reasons, about, suggests)


def shown_lines(sentence: str, path: str, text: str, rows: range) -> Reason:
    """A reason that shows some rows of a file in their surroundings."""
    lines = masked(text).splitlines()
    first = max(rows.start - _AROUND, 0)
    shown = lines[first : min(rows.stop + _AROUND, first + _MOST_SHOWN)]
    return Reason(sentence, path, tuple(shown), first + 1, range(rows.start + 1, rows.stop + 1))


def by_entry(view: View, doubts: Iterable[Finding]) -> Iterator[Finding]:
    """Make one question of a rule's doubts about one entry, those about its index row too."""
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in doubts:
        groups[finding.rule, _entry_of(view, finding.refs[0])].append(finding)
    for (_, entry), members in groups.items():
        members.sort(key=lambda one: (one.path != entry, one.refs[0].kind != "fact", one.line))
        yield members[0] if len(members) == 1 else _question(view, entry, members)


def _entry_of(view: View, ref: Ref) -> str:
    doc = view.optional_document(ref.path) if ref.kind == "index row" else None
    statement = locate(doc, ref) if doc else None
    return listed_entry(view, doc, statement) if doc and statement else ref.path


def _question(view: View, entry: str, members: list[Finding]) -> Finding:
    first, *others = members
    same_story = [one.refs[0] for one in others if _story_of(one) == _story_of(first)]
    is_one_story = len(same_story) == len(others)
    own_words = _own_words_choices(view, first.refs[0], same_story)
    title = f"{first.rule.capitalize()}: {view.name_of(entry)}"
    choices = [
        *(choice._replace(settles=is_one_story) for choice in own_words),
        line_by_line(partial(member_sheet, title, members)),
        _STILL_TRUE if is_one_story else no_change("y", "all are still true"),
        *_archive_choices(view, entry),
    ]
    fixes = [one.choices[0] for one in members if one.choices[0].key == "r"]
    if len(fixes) == len(members):
        label = fixes[0].label if is_one_story else "write what the project has now"
        choices.insert(0, Choice("r", label, acting(_rewrite_all, fixes)))
    # How old each line is would bury the rest.
    reasons = [one for member in others for one in member.reasons if not _is_age(one)]
    return first._replace(
        refs=tuple(one.refs[0] for one in members),
        message=f"{first.message}, and {counted(len(others), 'other line')} to check"
        if not is_one_story
        else f"{first.message}, here and in {counted(len(others), 'other place')}",
        choices=tuple(choices),
        reasons=tuple(dict.fromkeys([*first.reasons, *reasons])),
        about="\0".join(one.about for one in members),
        suggests=all(one.suggests for one in members),
        members=tuple(members),
    )


def _story_of(finding: Finding) -> str:
    return finding.about.rpartition("\0")[2]


def _is_age(reason: Reason) -> bool:
    return reason.sentence.startswith("It was written")


def _own_words_choices(view: View, ref: Ref, others: Sequence[Ref]) -> list[Choice]:
    """Correct or remove one place. The `others` go with the Plan, for the person to tick."""
    choices = [Choice("s", "correct it", partial(_correct, ref, others), "text", initial=ref.words)]
    if ref.kind == "heading":
        choices.append(Choice("x", "remove the section", acting(_remove, ref, others), "consent"))
    elif _is_row_alone(view, ref):
        whole = ref._replace(quote="")
        choices.append(Choice("x", "remove the row", acting(_remove, whole, others)))
    elif ref.kind != "title":
        choices.append(Choice("x", "remove it", acting(_remove, ref, others)))
    return choices


def _is_row_alone(view: View, ref: Ref) -> bool:
    if ref.kind != "index row":
        return False
    doc = view.document(ref.path)
    statement = locate(doc, ref)
    links = [link for link in doc.links if statement and link.row in statement.rows]
    return len(rows_of(doc, links)) == 1


def _archive_choices(view: View, path: str) -> list[Choice]:
    card = view.card(path)
    if card is None or card.role != "entry" or path in view.layout.always_loaded(view):
        return []
    return [Choice("a", "archive the entry", acting(entries.archive, path))]


def _correct(ref: Ref, others: Sequence[Ref], view: View, answer: Answer) -> Plan:
    text, also = require_text(answer.text).strip(), []
    for other in others:
        mended = apply_word_changes(ref.words, text, other.words)
        # Where the change has no counterpart, the other line is only shown.
        has_none = mended == text and other.words != ref.words
        also.append(Correction(other, other.words if has_none else mended))
    return _with_also(correct(view, [Correction(ref, text, was_true=True)]), also)


def _remove(view: View, ref: Ref, others: Sequence[Ref]) -> Plan:
    is_kept = ("heading", "title")
    also = [Correction(other, other.words if other.kind in is_kept else "") for other in others]
    return _with_also(correct(view, [Correction(ref, "")]), also)


def _with_also(plan: Plan, also: list[Correction]) -> Plan:
    return plan._replace(endings=tuple(one._replace(also=tuple(also)) for one in plan.endings))


def _rewrite(view: View, *corrections: Correction) -> Plan:
    """The belief stands, with its new name or version, so it has no echoes to mend."""
    return correct(view, corrections)._replace(endings=())


def _rewrite_all(view: View, fixes: list[Choice]) -> Plan:
    plans = (fix.plan(view) for fix in fixes)
    return _rewrite(view, *(correction for plan in plans for correction in plan.corrections))
