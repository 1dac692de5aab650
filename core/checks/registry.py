"""Every check that runs in all layouts. Within a topic, findings come in this order."""

from memtend.core.audit.findings import proposal_findings
from memtend.core.check import Check, Topic, file_alone
from memtend.core.checks.budgets import budget_findings
from memtend.core.checks.hidden_text import hidden_text_findings
from memtend.core.checks.links import link_findings
from memtend.core.checks.privacy import guard_inputs, privacy_findings, tombstone_findings
from memtend.core.checks.slips import slip_findings
from memtend.core.checks.sync_conflicts import marker_findings
from memtend.core.checks.unreadable import unreadable_findings
from memtend.core.distill.findings import procedure_findings
from memtend.core.layouts.base import Layout
from memtend.core.review.agent_changes import agent_change_findings
from memtend.core.review.growth import growth_findings
from memtend.core.review.inbox import inbox_findings
from memtend.core.review.stale import stale_findings
from memtend.core.transfer.sync import sync_findings
from memtend.core.truth.duplicate_entries import duplicate_entry_findings
from memtend.core.truth.repeats import repeat_findings
from memtend.core.truth.suspects import suspect_findings
from memtend.core.wiki.findings import all_conflicts, wiki_findings

PRIVACY = Check("privacy", privacy_findings, per_file=guard_inputs)

CHECKS = (
    Check("tombstones", tombstone_findings),
    PRIVACY,
    Check("unreadable", unreadable_findings),
    Check("conflict-markers", marker_findings, per_file=file_alone),
    Check("hidden-text", hidden_text_findings, per_file=file_alone),
    Check("slips", slip_findings, per_file=file_alone),
    Check("budgets", budget_findings),
    Check("links", link_findings),
    Check("proposals", proposal_findings, Topic.PROPOSALS),
    Check("suspects", suspect_findings, Topic.SUSPECTS),
    Check("agent-changes", agent_change_findings, Topic.AGENT_CHANGES),
    Check("inbox", inbox_findings, Topic.INBOX),
    Check("sync", sync_findings, Topic.BUILT_IN_MEMORY),
    Check("conflicts", all_conflicts, Topic.CONFLICTS),
    Check("duplicates", duplicate_entry_findings, Topic.DUPLICATES),
    Check("repeats", repeat_findings, Topic.REPEATS),
    Check("stale", stale_findings, Topic.STALE),
    Check("procedures", procedure_findings, Topic.PROCEDURES),
    Check("wiki", wiki_findings, Topic.WIKI),
    Check("nearly-full", growth_findings, Topic.GROWTH),
)


def checks_of(topic: Topic, layout: Layout) -> list[Check]:
    """List a topic's checks: those for all layouts, and then this layout's own."""
    return [check for check in (*CHECKS, *layout.checks) if check.topic == topic]
