"""`finished`: an entry whose matter has ended, and the ways to close one."""

from collections.abc import Iterator, Sequence
from functools import partial

from memtend.core.actions import entries
from memtend.core.actions.closing import keep_and_archive
from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Finding, acting, finding_key, no_change, reasons
from memtend.core.rules import FINISHED
from memtend.core.sheet import KEEP, Sheet, rows_of_file
from memtend.core.text.blocks import cells
from memtend.core.text.index_rows import rows_of
from memtend.core.text.ref import entry_ref
from memtend.core.truth.current import current_entries, is_log
from memtend.core.truth.endings import ended_by_status, signs_of_ending
from memtend.core.view import View


def finished_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    for found in context.remembered(FINISHED, view, (), lambda: list(_finished(view))):
        # Released review states hold “keep it” for an entry under the rule `ended`.
        if not context.is_muted(finding_key("ended", found.path, "status")):
            yield found


def is_it_over(view: View, path: str, signs: Sequence[str] = ()) -> Finding:
    """The question about a whole entry. It has no suggestion: only the person knows."""
    choices = [Choice("x", "remove it", acting(entries.delete, path)), no_change("y", "keep it")]
    if not view.layout.is_archived(path):
        archive = Choice("a", "archive it", acting(entries.archive, path))
        some = Choice(
            "l",
            "keep some lines, archive the rest",
            partial(keep_and_archive, path),
            "lines",
            opens=partial(_lines_sheet, path),
        )
        choices = [archive, some, *choices]
    return Finding(
        FINISHED,
        (entry_ref(path),),
        view.cards[path].title,
        choices=tuple(choices),
        reasons=reasons(*signs),
        about="entry",
        suggests=False,
    )


def _finished(view: View) -> Iterator[Finding]:
    in_rows, loaded = _statuses_in_indexes(view), view.layout.always_loaded(view)
    for doc in sorted(current_entries(view), key=lambda doc: view.cards[doc.path].updated):
        if doc.path in loaded or is_log(doc.path):
            continue
        if status := ended_by_status(doc, in_rows.get(doc.path, "")):
            # The entry says so itself, so archiving is suggested.
            yield is_it_over(view, doc.path, [f"Its status is “{status}”."])._replace(suggests=True)
        elif signs := signs_of_ending(doc, view.today, view.cards[doc.path].updated):
            yield is_it_over(view, doc.path, signs)


def _statuses_in_indexes(view: View) -> dict[str, str]:
    """The Status cell of each entry's index row, by the entry's path."""
    statuses = {}
    for index in view.documents(filter(view.layout.is_index, view.cards)):
        for table in index.tables:
            if (column := table.column("status")) is None:
                continue
            rows = set(table.rows)
            paths = {link: path for link, path in view.links(index) if path and link.row in rows}
            for row in rows_of(index, paths):
                values = cells(index.lines[row.link.row])
                statuses[paths[row.link]] = "".join(values[column : column + 1])
    return statuses


def _lines_sheet(path: str, view: View) -> Sheet:
    doc = view.document(path)
    rows = (
        row._replace(choices={KEEP: "keep"}) if row.fact and row.fact.state != "superseded" else row
        for row in rows_of_file(doc)
        if row.kind != "frontmatter"
    )
    about = "Those go to an entry that you choose, and the rest is archived."
    return Sheet(f"What to keep of {doc.title}", tuple(rows), about)
