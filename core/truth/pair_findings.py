"""The questions about two places: which of them is right, or which should stay."""

from memtend.core.actions.corrections import correct
from memtend.core.actions.merge import merge, older_first
from memtend.core.actions.resolve_conflict import keep_and_link, overrule
from memtend.core.errors import Clash
from memtend.core.finding import Answer, Choice, Evidence, Finding, Severity, no_change
from memtend.core.language.analyzer import content_terms
from memtend.core.language.claims import gist
from memtend.core.plan import Correction, Plan
from memtend.core.text.facts import Fact
from memtend.core.truth.comparable import quoted
from memtend.core.truth.conflicts import FactInFile, Side, make_side, verdict
from memtend.core.truth.line_findings import correct_choice, evidence_of
from memtend.core.truth.suspect import Place, Suspect
from memtend.core.view import View


def conflict_finding(view: View, suspect: Suspect) -> Finding:
    located = (FactInFile(view.document(p.path), _fact_at(view, p)) for p in suspect.places)
    newer, older = (make_side(view, one) for one in located)
    winner, why = verdict(newer, older)
    if winner and winner.fact.state == "doubted":
        winner, why = None, "The one that would win is doubted."
    first, second = (older, newer) if winner is older else (newer, older)
    subject = f"{suspect.message}: " if suspect.message else ""
    message = f"{subject}{quoted(first.fact)} or {quoted(second.fact)}?"
    # Facts on either side may be re-checked, which must not make this a new finding.
    owner = min(newer, older, key=lambda side: (side.path, side.fact.text))
    return Finding(
        "conflict",
        "warning",
        owner.path,
        owner.fact.line,
        message if winner else f"{message} {why}",
        (
            _keep_choice("1", first, second, why if winner else ""),
            _keep_choice("2", second, first, ""),
            no_change("y", "both are true"),
        ),
        about="\0".join(sorted(f"{side.path}\0{side.fact.text}" for side in (newer, older))),
        evidence=(first.evidence, second.evidence),
        suggests=winner is not None,
    )


def _keep_choice(key: str, winner: Side, loser: Side, why: str) -> Choice:
    return Choice(
        key,
        f"keep {quoted(winner.fact)}",
        lambda view, _: overrule(view, loser.evidence, winner.evidence),
        why=why,
    )


def disagree_finding(view: View, suspect: Suspect) -> Finding:
    first, second = suspect.places
    choices = (
        correct_choice("1", "correct the left one", first),
        correct_choice("2", "correct the right one", second),
        _remove_choice("x", "remove the left one", [first], ends_belief=True),
        no_change("y", "both are true"),
    )
    return _pair_finding(suspect, "warning", choices, "Which is true?")


def repeat_finding(view: View, suspect: Suspect) -> Finding:
    copies, kept = list(suspect.places[0::2]), list(suspect.places[1::2])
    these, those = ("the left one", "the right one")
    if len(copies) > 1:
        these, those = (f"them from {places[0].path}" for places in (copies, kept))
    choices = (
        _remove_choice("x", f"remove {these}", copies),
        _remove_choice("2", f"remove {those}", kept),
        no_change("y", "keep both"),
    )
    finding = _pair_finding(suspect, "info", choices, "Is it needed in both places?")
    return finding._replace(also=tuple(map(evidence_of, copies[1:])))


def copy_finding(view: View, suspect: Suspect) -> Finding:
    remove = _remove_choice("x", "remove it from memory", [suspect.places[0]])
    return _pair_finding(
        suspect, "info", (remove, no_change("y", "keep both")), "Does the memory need its own copy?"
    )


def _pair_finding(
    suspect: Suspect, severity: Severity, choices: tuple[Choice, ...], question: str
) -> Finding:
    first, second, *_ = suspect.places
    return Finding(
        suspect.rule,
        severity,
        first.path,
        first.line,
        suspect.message,
        choices,
        about=f"{first.quote}\0{suspect.basis}",
        evidence=(evidence_of(first), evidence_of(second)),
        question=question,
        suggests=False,
        reasons=suspect.evidence,
    )


def _remove_choice(
    key: str, label: str, places: list[Place], *, ends_belief: bool = False
) -> Choice:
    def act(view: View, answer: Answer) -> Plan:
        removals = [Correction(place.path, place.quote, "", place.line) for place in places]
        plan = correct(view, removals, was_true=ends_belief)
        return plan if ends_belief else plan._replace(endings=())

    return Choice(key, label, act, "consent" if len(places) > 1 else "")


def duplicate_fact_finding(view: View, suspect: Suspect) -> Finding:
    """The fact belongs in the entry whose title speaks of it, or where it was written first."""

    def claim(place: Place) -> tuple[int, str]:
        title = content_terms(view.document(place.path).title)
        return -len(title & {*gist(place.quote)}), _fact_at(view, place).date or "9"

    def keep(key: str, kept: Evidence, copy: Evidence) -> Choice:
        label = f"keep it in {kept.path}, and link"
        return Choice(key, label, lambda view, _: keep_and_link(view, copy, kept))

    kept, copy = (Evidence(p.path, _fact_at(view, p)) for p in sorted(suspect.places, key=claim))
    return Finding(
        "duplicate-fact",
        "info",
        suspect.places[0].path,
        suspect.places[0].line,
        suspect.message,
        (keep("1", kept, copy), keep("2", copy, kept), no_change("y", "leave it in both")),
        about=suspect.basis,
        evidence=(kept, copy),
    )


def duplicate_entry_finding(view: View, suspect: Suspect) -> Finding:
    kept, gone = older_first(view, *(place.path for place in suspect.places))

    def into(key: str, path: str, why: str = "") -> Choice:
        return Choice(
            key, f"merge into {path}", lambda view, _: merge(view, kept, gone, into=path), why=why
        )

    return Finding(
        "duplicate-entry",
        "warning",
        suspect.places[0].path,
        None,
        suspect.message,
        (into("m", kept, *suspect.evidence), into("w", gone), no_change("y", "leave them apart")),
        about=suspect.basis,
        evidence=(Evidence(kept), Evidence(gone)),
    )


def _fact_at(view: View, place: Place) -> Fact:
    same = [fact for fact in view.document(place.path).facts if fact.text == place.quote]
    if not same:
        raise Clash(f"Someone else has changed that fact in {place.path}.")
    return min(same, key=lambda fact: abs(fact.line - place.line))
