"""Holding a store against its project: the rules, in the order in which they are asked."""

from memtend.core.check import CheckContext
from memtend.core.errors import MemtendError
from memtend.core.finding import Finding, no_change
from memtend.core.project.git_process import GitError
from memtend.core.rules import UNKNOWN
from memtend.core.storage.proposals import Proposal
from memtend.core.text.ref import at_place
from memtend.core.truth.citations import evidence_gone_findings
from memtend.core.truth.gone import gone_findings
from memtend.core.truth.inquiry import Inquiry
from memtend.core.truth.pending import pending_findings
from memtend.core.truth.version import version_findings


def suspect_findings(context: CheckContext) -> list[Finding]:
    """One for each line in doubt. The result is kept until the store or the project changes."""
    try:
        proposals = list(context.proposals())
    except MemtendError:
        proposals = []  # The review's own check of proposals gives the reason.
    tree = context.work_tree
    cited = [(one.id, one.operation, one.evidence) for one in proposals]
    inputs = cited, tree and tree.fingerprint()
    return context.remembered("suspects", context.view, inputs, lambda: _find(context, proposals))


def _find(context: CheckContext, proposals: list[Proposal]) -> list[Finding]:
    view = context.view
    assert context.line_ages is not None
    inquiry = Inquiry(view, context.line_ages(), context.work_tree)
    found: list[Finding] = []
    unknown = ""
    cited = evidence_gone_findings(view, context.work_tree, proposals)
    for findings in (
        gone_findings(inquiry),
        pending_findings(inquiry),
        version_findings(inquiry),
        cited,
    ):
        try:
            found += findings
        except GitError as error:
            unknown = str(error)
    loaded = view.layout.always_loaded(view)
    # People write and review an instruction file, so its own lines are less often wrong.
    found.sort(key=lambda one: (one.path in view.instructions, one.path not in loaded))
    if unknown := unknown or _what_is_unknown(inquiry):
        found.append(_unknown_finding(unknown))
    return found


def _what_is_unknown(inquiry: Inquiry) -> str:
    tree = inquiry.tree
    if tree is None or tree.repository is None:
        return inquiry.ages.unknown
    if inquiry.history is None:
        return "the git repository has no commits yet"
    return inquiry.history.what_is_missing() or inquiry.presence.unseen or inquiry.ages.unknown


def _unknown_finding(reason: str) -> Finding:
    """Say what could not be read, so that a short list is not taken for all."""
    message = f"Some wrong lines may be missed here: {reason}."
    return Finding(UNKNOWN, at_place(""), message, choices=(no_change("y", "go on"),))
