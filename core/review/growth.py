"""Files that are loaded at every start and are nearly full."""

from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Finding, acting, finding_key, reasons
from memtend.core.plan import Plan
from memtend.core.review.room_parts import Part, movable_parts
from memtend.core.text.budget import Gauge, describe_loss
from memtend.core.text.excerpts import excerpt
from memtend.core.text.ref import at_place
from memtend.core.view import View

_CHOOSE = Choice("m", "make room", opens="make room")


def growth_findings(context: CheckContext) -> Iterator[Finding]:
    """Report each nearly full file that has a part which can leave. Health warns of the others."""
    view = context.view
    for doc in view.documents(view.layout.always_loaded(view)):
        gauge, path = view.gauge(doc), doc.path
        if gauge and gauge.is_nearly_full and (parts := movable_parts(view, doc)):
            message = f"{path} is loaded at every start, and is at {gauge}"
            choices = (_CHOOSE, Choice("y", "leave it", acting(_leave, path, gauge)))
            is_cut = gauge.is_over and bool(gauge.cut)
            why = reasons(describe_loss(gauge), _describe_largest(parts))
            yield Finding(
                "full",
                at_place(path),
                message,
                "error" if is_cut else "warning",
                choices=choices,
                about="cut" if is_cut else "size",
                reasons=why,
            )


def _leave(view: View, path: str, gauge: Gauge) -> Plan:
    """The health check is not to ask the same. It is asked again if the file comes to be cut."""
    own = finding_key("full", path, "cut" if gauge.is_over and gauge.cut else "size")
    health = finding_key("over-budget" if gauge.is_over else "near-budget", path, "size")
    return Plan("Leave it", dismisses=(own, health))


def _describe_largest(parts: list[Part]) -> str:
    largest = sorted(parts, key=lambda part: -part.characters)[:3]
    sizes = (f"“{excerpt(part.text)}” ({part.characters:,} characters)" for part in largest)
    return f"The largest of what could leave: {', '.join(sizes)}."
