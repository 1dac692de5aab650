"""The health checks that run in all layouts, in the order of their findings."""

from memtend.core.check import Check, file_alone
from memtend.core.checks.budgets import budget_findings
from memtend.core.checks.hidden_text import hidden_text_findings
from memtend.core.checks.instructions import instruction_findings
from memtend.core.checks.links import link_findings
from memtend.core.checks.privacy import guard_inputs, privacy_findings, tombstone_findings
from memtend.core.checks.slips import slip_findings
from memtend.core.checks.sync_conflicts import marker_findings
from memtend.core.checks.unreadable import unreadable_findings

PRIVACY = Check("privacy", privacy_findings, per_file=guard_inputs)

HEALTH_CHECKS = (
    Check("tombstones", tombstone_findings),
    PRIVACY,
    Check("unreadable", unreadable_findings),
    Check("conflict-markers", marker_findings, per_file=file_alone),
    Check("hidden-text", hidden_text_findings, per_file=file_alone),
    Check("slips", slip_findings, per_file=file_alone),
    Check("budgets", budget_findings),
    Check("instructions", instruction_findings),
    Check("links", link_findings),
)
