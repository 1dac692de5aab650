"""Promotion by strength, and demotion and archiving by idleness, as the config sets them."""

from collections.abc import Iterator
from typing import Any

from memtend.core.agents.crux import schema, trackers
from memtend.core.agents.crux.config import FILE, Config
from memtend.core.agents.crux.folders import Folders
from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Finding, no_change
from memtend.core.layouts.shared.idleness import (
    Idle,
    LastUse,
    action_choice,
    archive_choice,
    idlest_first,
)
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.frontmatter import as_text
from memtend.core.text.names import stem
from memtend.core.text.ref import entry_ref
from memtend.core.view import View


def findings(folders: Folders, context: CheckContext) -> Iterator[Finding]:
    view = context.view
    limits, idle, active, measured = folders.config(view), [], [], False
    for doc in view.documents(p for p in folders.memories(view) if not view.layout.is_archived(p)):
        if doc.field("type") not in limits.types or doc.field("type") == "archived":
            continue
        tracker = trackers.values(trackers.read(folders, view, stem(doc.path)))
        measured |= limits.tracking and schema.number(tracker.get("references")) > 0
        since = _last_use(doc, tracker)
        if since and since.days(view) > min(limits.demote_after, limits.archive_after):
            idle.append((doc, since))
        else:
            active.append((doc, schema.number(tracker.get("references"))))
    # Where nothing is tracked, age is no reason to withhold a promotion.
    promotable = [doc for doc, _ in active] + [doc for doc, _ in idle if not measured]
    for doc in sorted(promotable, key=lambda doc: -schema.strength(doc)):
        yield from _promotion_findings(limits, doc)
    due = [
        Idle(since, one) for doc, since in idle for one in _idle_findings(view, limits, doc, since)
    ]
    yield from idlest_first(view, due, FILE, measured=measured, everything=not active)
    for doc, references in active:
        if references > limits.rule_after:
            detail = f"has been referred to {references} times: consider a permanent rule"
            make_rule = Choice("m", "make it a rule", opens="make a rule")
            keep = no_change("y", "keep it as a memory")
            yield _finding("rule-candidate", doc, detail, "rule", keep, make_rule)


def _last_use(doc: Document, tracker: dict[str, Any]) -> LastUse | None:
    created = first_date(doc.field("created"))
    last = first_date(as_text(tracker.get("last_referenced")))
    if last and (last != created or schema.number(tracker.get("references"))):
        return LastUse(last, "its last reference")
    return LastUse(created, "it was created") if created else None


def _promotion_findings(limits: Config, doc: Document) -> Iterator[Finding]:
    kind, strength = doc.field("type"), schema.strength(doc)
    to, at = limits.promotion(kind) or ("", 0)
    if 0 < at <= strength and to != kind:
        promote = action_choice("plus", f"promote it to {to}", "promote", doc.path)
        detail = f"has strength {strength}, and {kind} becomes {to} at {at}"
        yield _finding("promote", doc, detail, kind, promote, no_change("y", f"keep it as {kind}"))


def _idle_findings(view: View, limits: Config, doc: Document, since: LastUse) -> Iterator[Finding]:
    kind, path, detail = doc.field("type"), doc.path, f"is {since.describe(view)}"
    used = action_choice("r", "it is still in use", "reinforce", path, "confirmed in a review")
    keep, about = no_change("y", f"keep it as {kind}"), f"{kind} {since.day}"
    if kind == "goal":  # CRUX flags a goal, and never moves it.
        alert = _finding("idle-goal", doc, detail, about, used, archive_choice(path), keep)
        yield alert._replace(suggests=False)
    elif since.days(view) > limits.archive_after:
        yield _finding("idle", doc, detail, about, archive_choice(path), used, keep)
    elif kind in ("core", "redflag", "learning") and not _has_just_moved(view, limits, doc):
        demote = action_choice("minus", "demote it", "demote", path)
        yield _finding("demote", doc, detail, about, demote, used, keep)


def _has_just_moved(view: View, limits: Config, doc: Document) -> bool:
    """Whether its type changed lately. Without this, an idle memory would drop a step each week."""
    moved = doc.field("demoted_from") or doc.field("promoted_from")  # Either may mean down.
    day = first_date(doc.field("modified")) if moved else None
    return day is not None and LastUse(day, "").days(view) <= limits.demote_after


def _finding(rule: str, doc: Document, detail: str, about: str, *choices: Choice) -> Finding:
    refs = (entry_ref(doc.path),)
    return Finding(rule, refs, f"{doc.title} {detail}", choices=choices, about=about)
