"""Files that are loaded at every start and are nearly full."""

from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Finding, no_change, reasons
from memtend.core.review.room_parts import Part, parts_of
from memtend.core.text.budget import describe_loss
from memtend.core.text.excerpts import excerpt
from memtend.core.text.ref import at_place

_CHOOSE = Choice("m", "make room", opens="make room")


def growth_findings(context: CheckContext) -> Iterator[Finding]:
    """Report each nearly full file that has a part which can leave. Health warns of the others."""
    view = context.view
    for doc in view.documents(view.layout.always_loaded(view)):
        gauge, path = view.gauge(doc), doc.path
        if gauge and gauge.is_nearly_full and (parts := parts_of(view, doc)):
            message = f"{path} is loaded at every start, and is at {gauge}"
            choices = (_CHOOSE, no_change("y", "leave it"))
            why = reasons(describe_loss(gauge), _describe_largest(parts))
            yield Finding(
                "full",
                at_place(path),
                message,
                "warning",
                choices=choices,
                about="size",
                reasons=why,
            )


def _describe_largest(parts: list[Part]) -> str:
    largest = sorted(parts, key=lambda part: -part.characters)[:3]
    sizes = (f"“{excerpt(part.text)}” ({part.characters:,} characters)" for part in largest)
    return f"The largest of what could leave: {', '.join(sizes)}."
