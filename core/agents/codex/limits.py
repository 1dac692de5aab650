"""How much of memory_summary.md Codex 0.177 loads."""

from memtend.core.text.budget import Budget, Gauge, Trimmed, cut_between, utf8_length
from memtend.core.text.document import Document

SUMMARY_BYTES = 10_000


def trim_summary(doc: Document) -> Trimmed:
    """Keep both ends of a memory_summary.md that is too long."""
    data = doc.text.strip().encode(errors="replace")
    if len(data) <= SUMMARY_BYTES:
        return Trimmed(doc.text.strip())
    head = data[: SUMMARY_BYTES // 2].decode(errors="ignore")
    tail = data[-SUMMARY_BYTES // 2 :].decode(errors="ignore")
    start = len(doc.text) - len(doc.text.lstrip()) + len(head)
    cut = cut_between(doc.text, start, len(doc.text.rstrip()) - len(tail))
    return Trimmed(f"{head}…{tail}", cut)


def gauge_summary(doc: Document) -> Gauge:
    used, cut = utf8_length(doc.text.strip()), trim_summary(doc).cut
    over_from = cut[0][0] - 1 if cut else None
    return Gauge(used, SUMMARY_BYTES, "bytes", over_from, True, cut, keeps_end=True)


SUMMARY_BUDGET = Budget(bytes=SUMMARY_BYTES, cuts=True, own_gauge=gauge_summary)
