"""Clawic archives what has ended, and never by age."""

import re
from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.finding import Evidence, Finding, no_change
from memtend.core.layouts.clawic.axes import listed_rows
from memtend.core.layouts.clawic.counts import is_listed
from memtend.core.layouts.clawic.growth import live_indexes
from memtend.core.layouts.shared.idleness import archive_choice
from memtend.core.text.dates import DATE
from memtend.core.text.document import Document

# The whole value, but for a date: “done with the first draft” has not ended.
_ENDED = re.compile(
    r"\W*(completed?|done|finished|closed|ended|cancell?ed|abandoned|inactive|archived)"
    rf"\W*(?:(?:on|in|since) )?(?:{DATE}|\d{{4}}(?:-\d\d)?)?\W*(?<!\?)",
    re.IGNORECASE,
)
_STATUS = re.compile(r"^\W{0,2}status\W{0,3}:", re.IGNORECASE | re.MULTILINE)


def findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    in_index = {
        path: value
        for index in live_indexes(view)
        if any(table.column("status") is not None for table in index.tables)
        for path, row in listed_rows(view, index).items()
        for name, value in row.values.items()
        if name.lower() == "status"
    }
    live = [c for p, c in view.cards.items() if is_listed(view, p)]
    paths = [card.path for card in sorted(live, key=lambda card: (card.updated, card.path))]
    for doc in view.documents(path for path in paths if not view.layout.is_archived(path)):
        if ended := _ENDED.fullmatch(_status(doc) or in_index.get(doc.path, "")):
            path, message = doc.path, f"{doc.title} is {ended[1].lower()}, and not yet archived"
            choices, shown = (
                (archive_choice(path), no_change("y", "keep it here")),
                (Evidence(path),),
            )
            yield Finding("ended", "info", path, None, message, choices, "status", shown)


def _status(doc: Document) -> str:
    """The entry's own: not that of one of its decisions or parts, nor one from its past."""
    count = len(_STATUS.findall(doc.text))
    label = doc.labels.get("status") if count else None
    if not label or doc.key_path("status"):
        return doc.field("status") if count else ""
    above = [s for s in doc.sections if s != doc.heading and s.start < label.block.start < s.end]
    about_it = all(any(map(s.named, ("status", "overview", "summary", "details"))) for s in above)
    return label.value if about_it else ""
