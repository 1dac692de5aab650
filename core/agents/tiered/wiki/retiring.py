"""Retiring the WARM files that a page covers: they go to the archive, with the way back."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC

from memtend.core.agents.tiered import hot
from memtend.core.agents.tiered.cold import ORIGIN
from memtend.core.agents.tiered.files import (
    DECISIONS,
    GLOSSARY,
    HOT,
    LOOPS,
    WIKI,
    is_topic,
    open_or_start,
)
from memtend.core.agents.tiered.lifecycle import WARM_DAYS
from memtend.core.agents.tiered.wiki import pages
from memtend.core.agents.tiered.wiki.compiling import fields_of
from memtend.core.agents.tiered.wiki.gathering import PageSource, carried, current, mention_of
from memtend.core.agents.tiered.wiki.logs import log
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.text.document import Document
from memtend.core.text.edits import set_field
from memtend.core.text.frontmatter import as_text
from memtend.core.text.names import counted, one_line, stem
from memtend.core.text.yaml_edit import Bare
from memtend.core.view import View

DAY_LOG = f"{WIKI}/.retire-day-log"
A_CALL, A_DAY = 5, 20


def retire(draft: Draft, paths: Sequence[str], force: bool) -> str:
    """Move files to the archive.

    `force` waives the objections. It never waives the caps, nor the need for a citing page.
    """
    if len(paths) > A_CALL:
        raise MemtendError(f"At most {A_CALL} files are retired at a time.", "Name fewer.")
    if (done := _retired_today(draft)) + len(paths) > A_DAY:
        message = f"At most {A_DAY} files are retired in a day, and today has had {done}."
        raise MemtendError(message, "The count starts again at midnight UTC.")
    prefix = draft.layout.links.root_prefix
    for path, page in {path: _covering_page(draft, path, force) for path in paths}.items():
        new = draft.layout.archive.archived_path(draft, path)
        draft.move(path, new)
        doc = set_field(draft.document(new), ORIGIN, prefix + path)
        doc = set_field(doc, "retired_on", Bare(draft.today))
        doc = set_field(doc, pages.RETIRED_FOR, prefix + page)
        draft.put_bookkeeping(set_field(doc, "force_retired", Bare("true")) if force else doc)
        suffix = ", forced" if force else ""
        log(draft, "retire", f"{path} to {new}{suffix}")
    line = f"{draft.now.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ} {len(paths)}"
    days = open_or_start(draft, DAY_LOG, f"{line}\n")
    end = len(days.lines)
    draft.put_bookkeeping(days.spliced(end, end, [line] if draft.exists(DAY_LOG) else []))
    return f"Retire {paths[0] if len(paths) == 1 else counted(len(paths), 'file')}"


def retirable(view: View) -> dict[str, str]:
    if _retired_today(view) >= A_DAY:
        return {}
    found: dict[str, str] = {}
    for page in pages.pages(view):
        paths = (
            path for path in pages.listed(view, page, "covered_warm") if _can_retire(view, path)
        )
        docs = view.documents(paths)
        found |= {doc.path: page.path for doc in docs if not any(_objections(view, doc, page))}
    return found


def _covering_page(view: View, path: str, force: bool) -> str:
    """The page that a file is retired for."""
    if not _can_retire(view, path):
        raise MemtendError(f"{path} is not a WARM topic file, so it cannot be retired.")
    doc = view.document(path)
    citing = [page for page in pages.pages(view) if path in pages.listed(view, page, "sources")]
    if not citing:
        raise MemtendError(f"No wiki page cites {path}.", "Compile one first, or archive the file.")
    judged = ((list(_objections(view, doc, page)), page.path) for page in citing)
    objections, page = min(judged, key=lambda pair: len(pair[0]))
    if objections and not force:
        message = f"{path} is not ready to retire: {'; '.join(objections)}."
        raise MemtendError(message, "`memtend wiki retire --force` retires it all the same.")
    return page


def _can_retire(view: View, path: str) -> bool:
    return (
        bool(view.card(path)) and is_topic(view, path) and path not in (DECISIONS, GLOSSARY, LOOPS)
    )


def _objections(view: View, doc: Document, page: Document) -> Iterator[str]:
    unchanged = pages.listed(view, page, "sources").keys() - pages.changed_sources(view, page)
    if doc.path not in unchanged:
        yield f"it has changed since {page.path} was compiled"
    elif not _covers(view, page, doc):
        yield f"{page.path} does not hold all of it"
    if (age := (view.today - pages.modified(view, doc)).days) <= WARM_DAYS:
        yield f"it is {counted(age, 'day')} old, not over {WARM_DAYS}"
    if cache := view.optional_document(HOT):
        named = any(mention_of(name)(cache.text) for name in (doc.title, stem(doc.path)))
        if named or any(
            doc.path in hot.entries_named_by(view, cache, fact) for fact in cache.facts
        ):
            yield "the hot cache mentions it"


def _covers(view: View, page: Document, doc: Document) -> bool:
    fields = pages.listed(view, page, "covered_warm").get(doc.path, {}).get("fields")
    if isinstance(fields, dict):
        same = all(one_line(as_text(value)) == doc.field(key) for key, value in fields.items())
    else:  # Some agents list only the names.
        same = isinstance(fields, list) and all(key in fields for key in fields_of(doc))
    lines = (
        line for own in carried(view, PageSource(doc, current(doc)), page.path) for line in own
    )
    return same and set(lines) <= set(page.lines)


def _retired_today(view: View) -> int:
    day_log = view.optional_document(DAY_LOG)
    text = day_log.text if day_log else ""
    today = view.now.astimezone(UTC).date()
    return sum(map(int, re.findall(rf"^{today}.*[ \t](\d{{1,9}})[ \t]*$", text, re.MULTILINE)))
