"""Files that are loaded at every start and are nearly full."""

from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Evidence, Finding, no_change
from memtend.core.plan import Plan
from memtend.core.review.room_parts import parts_of
from memtend.core.text.budget import WARN_FROM

_CHOOSE = Choice("m", "make room", lambda view, answer: Plan(""), "room")


def growth_findings(context: CheckContext) -> Iterator[Finding]:
    """Report each nearly full file that has a part which can leave. Health warns of the others."""
    view = context.view
    for doc in view.documents(view.layout.always_loaded(view)):
        gauge, path = view.gauge(doc), doc.path
        if gauge and gauge.share >= WARN_FROM and parts_of(view, doc):
            message = f"{path} is loaded at every start, and is at {gauge}"
            choices, evidence = (_CHOOSE, no_change("y", "leave it")), (Evidence(path),)
            yield Finding("full", "warning", path, None, message, choices, "size", evidence)
