"""Files that are loaded at every start and are nearly full, with ways to make room."""

from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.errors import MemtendError
from memtend.core.finding import Answer, Choice, Evidence, Finding, no_change
from memtend.core.plan import Plan
from memtend.core.review.shrink import shrink
from memtend.core.text.budget import WARN_FROM, Gauge
from memtend.core.view import View

_WAYS = (
    ("s", "shorten its longest hooks", False, True),
    ("e", "move its largest sections to topic files", True, False),
    ("b", "move sections out and shorten hooks", True, True),
)


def growth_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    for path in view.layout.always_loaded(view):
        gauge = _gauge(view, path)
        if gauge and gauge.share >= WARN_FROM:
            yield from _full_file_findings(view, path, gauge)


def _gauge(view: View, path: str) -> Gauge | None:
    doc = view.optional_document(path)
    return view.gauge(doc) if doc else None


def _full_file_findings(view: View, path: str, gauge: Gauge) -> Iterator[Finding]:
    """Report a nearly full file, offering only the ways that make it smaller.

    If none does, nothing is reported here. The health check still gives its warning.
    """
    ways: dict[Gauge, Choice] = {}
    for way in _WAYS:
        choice = _choice(path, *way)
        try:
            after = _gauge(view.after(choice.act(view, Answer())), path)
        except MemtendError:
            continue
        if after and after.share < gauge.share:
            ways.setdefault(after, choice._replace(why=f"That leaves {after}. No text is lost."))
    if ways:
        # The gentlest way that is enough comes first, or else the one that does the most.
        order = sorted(ways, key=lambda after: after.share >= WARN_FROM and after.share)
        choices = (*(ways[after] for after in order), no_change("y", "leave it"))
        message = f"{path} is loaded at every start, and is at {gauge}"
        yield Finding("full", "warning", path, None, message, choices, "size", (Evidence(path),))


def _choice(path: str, key: str, label: str, sections: bool, hooks: bool) -> Choice:
    def act(view: View, answer: Answer) -> Plan:
        return shrink(view, path, sections=sections, hooks=hooks)

    return Choice(key, label, act, "consent")
