"""The rules that hold for every write, whichever action made it."""

from memtend.core.agents.crux import consolidation, index, schema, trackers
from memtend.core.agents.crux.config import FILE
from memtend.core.agents.crux.folders import SUFFIXES, Folders, type_folder
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.shared import bookkeeping
from memtend.core.text.document import Document
from memtend.core.text.names import stem, without_suffix
from memtend.core.text.yaml_edit import Bare

_FIXED = ("id", "created", "consolidated_from")


def update(folders: Folders, draft: Draft) -> None:
    for source, new in list(draft.moved.items()):
        if draft.layout.holds(source) and draft.exists(new):
            _check_move(folders, draft, source, new)
    successors = {new for old, new in draft.merged.items() if folders.is_memory(old)}
    for doc, old in _written_memories(folders, draft):
        if not old:
            _fill_new_fields(folders, draft, doc)
        elif doc.path not in successors:
            _update_memory(folders, draft, doc, old)
    merged = [
        consolidation.consolidate(folders, draft, p)
        for p in sorted(successors)
        if folders.is_memory(p)
    ]
    bookkeeping.update_links(draft)
    for path in merged:
        consolidation.split(folders, draft, path)
    _update_trackers(folders, draft)
    for doc, _ in _written_memories(folders, draft):
        if doc.front.end and doc.front.editable:
            draft.put_bookkeeping(schema.with_fields(doc, {"modified": Bare(draft.today)}))
    index.update(folders, draft)


def _written_memories(folders: Folders, draft: Draft) -> list[tuple[Document, Document | None]]:
    """Each memory that the draft writes, and what it was."""
    paths = [c.path for c in draft.changes() if c.after is not None and folders.is_memory(c.path)]
    return [
        (doc, draft.before.optional_document(draft.origin(doc.path)))
        for doc in draft.documents(paths)
    ]


def _check_move(folders: Folders, draft: Draft, old: str, new: str) -> None:
    """Refuse a move to where the agent would not look, and keep the suffix that it reads."""

    def is_in_type_folder(path: str) -> bool:
        kind = type_folder(path)
        return kind in folders.config(draft).types and folders.path_as(path, kind) == path

    if not draft.layout.holds(new) or (
        folders.is_memory(old) and is_in_type_folder(old) and not is_in_type_folder(new)
    ):
        hint = f"Give a path in the folder of a type, such as {folders.path_as(new, 'learning')}."
        raise MemtendError(f"The agent would not find a memory at {new}.", hint)
    if folders.is_memory(old) and not new.endswith(SUFFIXES):
        draft.move(new, without_suffix(new) + old[old.rindex(".memory.") :])


def _fill_new_fields(folders: Folders, draft: Draft, doc: Document) -> None:
    """Give a new memory all its fields. One that comes with an id has them already."""
    if not folders.config(draft).enabled:
        draft.warnings.append(f"`enableMemories` is not true in {FILE}: the agent ignores this.")
    if doc.field("id") or not doc.front.editable:
        return
    fields = {
        "id": schema.fresh_id(draft, doc.title),
        "title": doc.title,
        "description": doc.field("description") or doc.title,
        "type": type_folder(doc.path),
        "strength": 1,
        "created": Bare(draft.today),
        "modified": Bare(draft.today),
        "source": doc.field("source") or f"{draft.today:%Y%m%d}-memtend",
        "tags": _lower(doc.tags),
    }
    head = ["---", *(schema.line(name, value) for name, value in fields.items())]
    for key in doc.front.keys.values():
        if key.name not in fields:
            head += doc.lines[key.start : key.end]
    lines = [*head, "---"]
    # The title is in the frontmatter, and CRUX does not say it again.
    if body := "\n".join(doc.lines[doc.body_start :]).strip("\n"):
        lines += ["", body]
    draft.put(doc.with_text("\n".join([*lines, ""])))


def _update_memory(folders: Folders, draft: Draft, doc: Document, old: Document) -> None:
    if old.front.end and doc.front.end and doc.front.editable:
        doc = schema.with_fields(doc, _derived_fields(draft, doc, old))
    _refuse_faults(folders, draft, doc, old)
    path, was, kind = doc.path, old.field("type"), doc.field("type")
    types, folder = folders.config(draft).types, type_folder(path)
    if kind == was and folder != type_folder(old.path) and folder in types and doc.front.editable:
        kind = folder
    if kind != was and was in types:
        doc = schema.with_fields(doc, {"promoted_from": was, "demoted_from": None})
    draft.put_bookkeeping(schema.with_fields(doc, {"type": kind}) if kind != was else doc)
    if kind != was and kind in types and folders.path_as(path, kind) != path:
        draft.move(path, folders.path_as(path, kind))


def _derived_fields(draft: Draft, doc: Document, old: Document) -> dict[str, object]:
    """The fields that follow from the change."""
    fields: dict[str, object] = {"modified": Bare(draft.today)}
    if doc.value("tags") != old.value("tags"):
        fields["tags"] = _lower(doc.tags)
    if (original := old.field("sourceArchive")) in draft.moved:
        fields["sourceArchive"] = draft.moved[original]
    return fields


def _refuse_faults(folders: Folders, draft: Draft, doc: Document, old: Document) -> None:
    """Refuse a change that adds a schema fault or alters a fixed field. An old fault may stay."""
    types = folders.config(draft).types
    known = schema.faults(old, types)
    for name in _FIXED:
        if old.value(name) and name not in known and doc.value(name) != old.value(name):
            message = f"`{name}` never changes once it is set."
            raise MemtendError(message, f"In {old.path} it is {old.field(name)}.")
    for name, fault in schema.faults(doc, types).items():
        if name not in known:
            raise MemtendError(f"{doc.path}: {fault}")


def _update_trackers(folders: Folders, draft: Draft) -> None:
    successors = {**draft.moved, **draft.merged}
    gone = [change.path for change in draft.changes() if change.after is None]
    for path in filter(folders.is_memory, dict.fromkeys([*successors, *gone])):
        trackers.follow(folders, draft, path, successors.get(path))
    for doc, old in _written_memories(folders, draft):
        grew = schema.strength(doc) > (schema.strength(old) if old else 1)
        trackers.match(folders, draft, doc, start=grew)
        slug = stem(doc.path)
        if (not old or stem(old.path) != slug) and len(trackers.owners(folders, draft, slug)) > 1:
            draft.warnings.append(f"Another memory has the slug {slug}: they share one tracker.")


def _lower(tags: list[str]) -> list[str]:
    return list(dict.fromkeys(tag.lower() for tag in tags))
