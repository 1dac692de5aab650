"""Compiling a page, and telling which pages are proposed or out of date."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from memtend.core.agents.tiered.files import WIKI, is_topic, open_or_start
from memtend.core.agents.tiered.wiki import indexes, pages, unresolved
from memtend.core.agents.tiered.wiki.gathering import (
    PageSource,
    carried,
    current,
    gather,
    is_own_entry,
    mention_of,
)
from memtend.core.agents.tiered.wiki.logs import log
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError, NotFound
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import counted, one_line, slug, stem, words
from memtend.core.text.ref import Ref, ref_to
from memtend.core.text.yaml_edit import Bare
from memtend.core.view import View

START, END = "<!-- compiled: rewritten from here at each compile -->", "<!-- end of compiled -->"
MENTIONS = 3  # WARM files that must name an entity, its own included, before a page is proposed.
FIELDS = ("name", "description", "type", "project", "score", "status", "next_action")
_MOST_LINES = 180  # Of the 200 that a page may have. The rest are for its head.


# Given an entity's name and its facts, the pairs that cannot both be true.
Clashes = Callable[[str, Sequence[PageSource]], Iterable[tuple[Ref, Ref]]]


class Due(NamedTuple):
    """A page that is proposed, or out of date. `path` is the page, or else the entity's entry."""

    entity: str
    path: str
    why: str


def compile(draft: Draft, entity: str, clashes: Clashes) -> str:
    entity = _entity_name(draft, one_line(entity))
    path = _page_of(draft, entity)
    sources = gather(draft, entity, path)
    if not sources:
        raise NotFound(f"No WARM file has a fact about “{entity}”.")
    path = path or _new_path(entity, sources)
    page = open_or_start(draft, path, f"# Wiki: {entity}\n")
    # What we recorded, and others have since put right in the sources.
    outdated = [
        d for d in unresolved.disputes(draft) if not all(side.is_statement for side in d.sides)
    ]
    unresolved.clear(draft, [d.id for d in outdated if f"  - [CONTRADICTION-{d.id}]" in page.lines])
    for pair in clashes(entity, sources):
        unresolved.record(draft, entity, pages.project_of(page), pair)
    if write(draft, open_or_start(draft, path, page.text), entity, sources):
        log(draft, "compile", f"{path} from {counted(len(sources), 'file')}")
    indexes.refresh(draft, start=True)
    return f"Compile {path}"


def write(draft: Draft, page: Document, entity: str, sources: list[PageSource]) -> bool:
    """Rewrite the compiled part of a page, and say whether that changed it."""
    lines, cited = _body(draft, page.path, sources)
    if len(cited) < len(sources) or cited[-1:] != sources[-1:]:
        draft.warnings.append(f"{page.path} is full, and leaves out some facts.")
    if START in page.lines and END in page.lines[page.lines.index(START) :]:
        start = page.lines.index(START)
        page = page.spliced(start, page.lines.index(END, start) + 1, [START, *lines, "", END])
    else:
        page = edits.insert(page, len(page.lines), [START, *lines, "", END])
    head = {"name": f"Wiki: {entity}", "type": stem(page.path).partition("-")[0], "entity": entity}
    head |= {"description": f"What the WARM files say of {entity}"}
    for key, text in {**head, "project": pages.project_of(page)}.items():
        page = edits.set_field(page, key, text) if text and not page.key_path(key) else page
    prefix, unfit = draft.layout.links.root_prefix, pages.unfit(draft)
    hashes = [{"path": prefix + d.path, "hash": pages.hash_of(draft, d.path)} for d, _ in cited]
    covered = [
        {"path": prefix + doc.path, "fields": fields_of(doc)}
        for doc, facts in cited
        if facts == current(doc) and not unfit(str(fields_of(doc)))
    ]
    for key, items in (("sources", hashes), ("covered_warm", covered)):
        page = page if page.value(key) == items else edits.set_field(page, key, items)
    if page.data == draft.read(page.path):
        return False
    draft.put_bookkeeping(edits.set_field(page, "last_compiled", Bare(draft.today)))
    return True


def fields_of(doc: Document) -> dict[str, str]:
    return {key: doc.field(key) for key in FIELDS if doc.key_path(key) and doc.field(key)}


def due(view: View) -> list[Due]:
    return [*_outdated(view), *_proposed(view)]


def _outdated(view: View) -> Iterator[Due]:
    for page in pages.pages(view):
        entity, changed = pages.entity_of(page), pages.changed_sources(view, page)
        sources = gather(view, entity, page.path)
        cited = _body(view, page.path, sources)[1] if START in page.lines else []
        changed += sorted(
            {doc.path for doc, _ in cited} - pages.listed(view, page, "sources").keys()
        )
        if changed and sources and page.front.editable:
            yield Due(
                entity, page.path, f"{page.path} is out of date: see {', '.join(changed[:3])}"
            )


def _proposed(view: View) -> Iterator[Due]:
    docs = pages.topics(view)
    for doc in {slug(doc.title): doc for doc in docs if _is_entity(doc)}.values():
        mentions = mention_of(doc.title)
        if sum(mentions(other.text) for other in docs) >= MENTIONS - 1:  # The quick test.
            files = len(gather(view, doc.title))
            if files >= MENTIONS and not _page_of(view, doc.title):
                yield Due(doc.title, doc.path, f"{doc.title} is in {files} files, and has no page")


def _body(view: View, page: str, sources: list[PageSource]) -> tuple[list[str], list[PageSource]]:
    """The lines, under a heading that cites each source, and the facts that they had room for."""
    disputed = [(s, d.id) for d in unresolved.disputes(view) if not d.waiting for s in d.sides]
    lines: list[str] = []
    cited = []
    for source in sources:
        own = ["", f"## {view.layout.links.root_prefix}{source.doc.path}"]
        facts: list[Fact] = []
        for fact, fact_lines in zip(source.facts, carried(view, source, page), strict=True):
            if len(lines) + len(own) + len(fact_lines) > _MOST_LINES:
                break
            if fact.section and fact.section != (facts[-1].section if facts else ""):
                own += ["", f"### {fact.section}"]  # It may say what the fact is true of.
            here = ref_to(source.doc, fact) if disputed else None
            own += [
                *fact_lines,
                *(f"  - [CONTRADICTION-{id}]" for side, id in disputed if side == here),
            ]
            facts.append(fact)
        if facts:
            lines += own
            cited.append(PageSource(source.doc, facts))
    return lines, cited


def _entity_name(view: View, given: str) -> str:
    """Return the entity's name: the subject of the entry or page given, or else the text itself."""
    if not words(given):
        raise MemtendError("Give the entity's name.")
    try:
        doc = view.document(_page_of(view, given) or view.find(given))
    except MemtendError:
        return given
    if pages.is_page(doc.path):
        return pages.entity_of(doc)
    return doc.title if is_topic(view, doc.path) or view.layout.is_archived(doc.path) else given


def _page_of(view: View, entity: str) -> str:
    named = (page.path for page in pages.pages(view) if slug(pages.entity_of(page)) == slug(entity))
    return next(named, "")


def _new_path(entity: str, sources: list[PageSource]) -> str:
    own_entry = sources[0].doc if is_own_entry(sources[0].doc, entity) else None
    projects = {pages.project_of(doc) for doc, _ in sources} - {""}
    project = (own_entry and pages.project_of(own_entry)) or (
        projects.pop() if len(projects) == 1 else ""
    )
    kind = "entity" if own_entry and _is_entity(own_entry) else "topic"
    return posixpath.join(WIKI, project, f"{kind}-{slug(entity)}.md")


def _is_entity(doc: Document) -> bool:
    filed = doc.path.startswith("entities/") and stem(doc.path) != "candidates"
    return filed or doc.field("type") == "entity"
