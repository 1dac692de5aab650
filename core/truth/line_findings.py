"""The question about a line that may no longer be true, and the choices that put it right."""

import re
from collections.abc import Callable

from memtend.core.actions import corrections, entries
from memtend.core.actions.echoes import apply_word_changes
from memtend.core.finding import Answer, Choice, Evidence, Finding, no_change
from memtend.core.plan import Correction, Plan
from memtend.core.text.fact_lookup import require_text
from memtend.core.text.names import counted
from memtend.core.truth.suspect import Place, Suspect
from memtend.core.view import View

Rewrite = Callable[[View, Place, Answer], Correction]


def line_finding(view: View, suspect: Suspect) -> Finding:
    """Only a rename is suggested: the project shows the new name. All else is the person's call."""
    first, *others = suspect.places
    choices = [correct_choice("s", "correct it", first, *others)]
    if suspect.rename:
        choices.insert(0, _rename_choice(suspect))
    if suspect.rule == "pending" and first.path not in view.instructions:
        choices.append(_done_choice(first, [p for p in others if p.path not in view.instructions]))
    choices += _remove_choices(view, first, others)
    choices.append(no_change("y", "still true"))
    if _can_archive(view, first.path):
        archive = Choice("a", "archive the entry", lambda v, _: entries.archive(v, first.path))
        choices.insert(0 if suspect.is_whole_entry else len(choices), archive)
    more = f", here and in {counted(len(others), 'other place')}" if others else ""
    return Finding(
        suspect.rule,
        "warning",
        first.path,
        first.line,
        suspect.message + ("" if suspect.is_whole_entry else more),
        tuple(choices),
        about=f"{first.quote}\0{suspect.basis}",
        evidence=(evidence_of(first),),
        question="" if suspect.rename else "Is it still true?",
        suggests=bool(suspect.rename),
        reasons=suspect.evidence,
        also=tuple(map(evidence_of, others)),
    )


def evidence_of(place: Place) -> Evidence:
    return Evidence(place.path, quote=place.quote, line=place.line)


def correct_choice(key: str, label: str, first: Place, *others: Place) -> Choice:
    def rewrite(view: View, place: Place, answer: Answer) -> Correction:
        text = require_text(answer.text).strip()
        if place is not first:
            mended = apply_word_changes(first.quote, text, place.quote)
            # Where the change has no counterpart, the other line is only shown.
            text = place.quote if mended == text and place.quote != first.quote else mended
        return Correction(place.path, place.quote, text, place.line)

    return Choice(key, label, _act(first, list(others), rewrite), "text", first.quote)


def _done_choice(first: Place, others: list[Place]) -> Choice:
    def rewrite(view: View, place: Place, answer: Answer) -> Correction:
        doc = view.document(place.path)
        line = doc.lines[corrections.find_spot(doc, place.quote, place.line).rows.start]
        if "[ ]" in line.partition(place.quote[:20])[0]:
            return Correction(place.path, line, line.replace("[ ]", "[x]", 1), place.line)
        if place.kind == "cells":
            return Correction(
                place.path, place.quote, f"{place.quote} (done {view.today})", place.line
            )
        return Correction(
            place.path, place.quote, f"~~{place.quote}~~ (done {view.today})", place.line
        )

    def act(view: View, answer: Answer) -> Plan:
        plan = _act(first, others, rewrite, was_true=False)(view, answer)
        return plan._replace(summary=f"Mark a statement as done in {first.path}")

    return Choice("f", "mark it as done", act)


def _remove_choices(view: View, first: Place, others: list[Place]) -> list[Choice]:
    def rewrite(view: View, place: Place, answer: Answer) -> Correction:
        return Correction(
            place.path, place.quote, place.quote if place.kind == "heading" else "", place.line
        )

    def remove_section(view: View, answer: Answer) -> Plan:
        return corrections.remove_section(view, first.path, first.quote, first.line)

    if first.kind != "heading":
        return [Choice("x", "remove it", _act(first, others, rewrite, was_true=False))]
    is_title = first.quote == view.document(first.path).title
    return [] if is_title else [Choice("x", "remove the section", remove_section, "consent")]


def _rename_choice(suspect: Suspect) -> Choice:
    old, new = suspect.rename

    def act(view: View, answer: Answer) -> Plan:
        changes = [
            Correction(place.path, place.quote, _renamed(place.quote, old, new), place.line)
            for place in suspect.places
        ]
        changes = [change for change in changes if change.text != change.quote]
        # The belief stands, under its new name.
        return corrections.correct(view, changes, was_true=False)._replace(endings=())

    return Choice("r", f"change it to {new}", act)


def _renamed(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\w-]){re.escape(old)}(?![\w-])", lambda _: new, text)


def _act(
    first: Place, others: list[Place], rewrite: Rewrite, *, was_true: bool = True
) -> Callable[[View, Answer], Plan]:
    """Rewrite the first place. The others go with the Plan, for the person to tick."""

    def act(view: View, answer: Answer) -> Plan:
        plan = corrections.correct(view, [rewrite(view, first, answer)], was_true=was_true)
        also = tuple(rewrite(view, place, answer) for place in others if _stands(view, place))
        return plan._replace(endings=tuple(one._replace(also=also) for one in plan.endings))

    return act


def _stands(view: View, place: Place) -> bool:
    doc = view.optional_document(place.path)
    return doc is not None and bool(corrections.find_spots(doc, place.quote))


def _can_archive(view: View, path: str) -> bool:
    card = view.card(path)
    is_entry = card is not None and card.role == "entry"
    return is_entry and path not in view.layout.always_loaded(view)
