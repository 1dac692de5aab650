"""Files that are loaded at every start and are nearly full."""

from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Finding, no_change
from memtend.core.plan import Plan
from memtend.core.review.room_parts import Part, parts_of
from memtend.core.text.budget import WARN_FROM, describe_loss
from memtend.core.text.excerpts import excerpt

_CHOOSE = Choice("m", "make room", lambda view, answer: Plan(""), "room")


def growth_findings(context: CheckContext) -> Iterator[Finding]:
    """Report each nearly full file that has a part which can leave. Health warns of the others."""
    view = context.view
    for doc in view.documents(view.layout.always_loaded(view)):
        gauge, path = view.gauge(doc), doc.path
        if gauge and gauge.share >= WARN_FROM and (parts := parts_of(view, doc)):
            message = f"{path} is loaded at every start, and is at {gauge}"
            choices = (_CHOOSE, no_change("y", "leave it"))
            reasons = tuple(filter(None, [describe_loss(gauge), _describe_largest(parts)]))
            yield Finding("full", "warning", path, None, message, choices, "size", reasons=reasons)


def _describe_largest(parts: list[Part]) -> str:
    largest = sorted(parts, key=lambda part: -part.characters)[:3]
    sizes = (f"“{excerpt(part.text)}” ({part.characters:,} characters)" for part in largest)
    return f"The largest of what could leave: {', '.join(sizes)}."
