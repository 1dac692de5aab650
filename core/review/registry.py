"""The checks that run only in a review. Within a topic, findings come in this order."""

from memtend.core.audit.findings import proposal_findings
from memtend.core.check import Check, Topic
from memtend.core.distill.findings import procedure_findings
from memtend.core.review.agent_changes import agent_change_findings
from memtend.core.review.came_back import came_back_findings
from memtend.core.review.growth import growth_findings
from memtend.core.review.inbox import inbox_findings
from memtend.core.review.stale import stale_findings
from memtend.core.review.wiki import all_conflicts, wiki_findings
from memtend.core.transfer.sync import sync_findings
from memtend.core.truth.duplicate_entries import duplicate_entry_findings
from memtend.core.truth.finished import finished_findings
from memtend.core.truth.near_copies import near_copy_findings
from memtend.core.truth.repeats import repeat_findings
from memtend.core.truth.suspects import suspect_findings

REVIEW_CHECKS = (
    Check("came-back", came_back_findings, Topic.CAME_BACK),
    Check("proposals", proposal_findings, Topic.PROPOSALS),
    Check("finished", finished_findings, Topic.FINISHED),
    Check("suspects", suspect_findings, Topic.SUSPECTS),
    Check("agent-changes", agent_change_findings, Topic.AGENT_CHANGES),
    Check("inbox", inbox_findings, Topic.INBOX),
    Check("sync", sync_findings, Topic.BUILT_IN_MEMORY),
    Check("conflicts", all_conflicts, Topic.CONFLICTS),
    Check("near-copies", near_copy_findings, Topic.CONFLICTS),
    Check("duplicates", duplicate_entry_findings, Topic.DUPLICATES),
    Check("repeats", repeat_findings, Topic.REPEATS),
    Check("stale", stale_findings, Topic.STALE),
    Check("procedures", procedure_findings, Topic.PROCEDURES),
    Check("wiki", wiki_findings, Topic.WIKI),
    Check("nearly-full", growth_findings, Topic.GROWTH),
)
