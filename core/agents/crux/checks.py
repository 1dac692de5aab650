"""What `check` asks of a CRUX store."""

import os
from collections.abc import Callable, Iterator
from functools import partial

from memtend.core.agents.crux import index, lifecycle, schema, trackers
from memtend.core.agents.crux.config import FILE, is_inside
from memtend.core.agents.crux.folders import Folders, type_folder
from memtend.core.check import Check, CheckContext, Topic
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Choice, Finding, Severity
from memtend.core.text.document import Document
from memtend.core.text.names import stem
from memtend.core.text.ref import at_place
from memtend.core.text.yaml_edit import Bare
from memtend.core.view import View


def checks_for(folders: Folders) -> list[Check]:
    return [
        Check("format", partial(_format_findings, folders)),
        Check("strength-and-idleness", partial(lifecycle.findings, folders), Topic.LIFECYCLE),
    ]


def _format_findings(folders: Folders, context: CheckContext) -> Iterator[Finding]:
    view = context.view
    docs = list(view.documents(folders.memories(view)))
    yield from _config_findings(folders, view)
    for doc in docs:
        if doc.front.editable:  # Else its frontmatter is reported as unreadable.
            yield from _field_findings(folders, view, doc)
            yield from _folder_findings(folders, view, doc)
            yield from _tracker_findings(folders, view, doc)
    yield from _duplicate_findings(docs, "duplicate-id", "id", lambda doc: doc.field("id"))
    yield from _duplicate_findings(docs, "duplicate-slug", "slug", lambda doc: stem(doc.path))
    yield from _file_name_findings(folders, view)
    yield from _orphaned_tracker_findings(folders, view)
    yield from _index_findings(folders, view, docs)


def _config_findings(folders: Folders, view: View) -> Iterator[Finding]:
    config = folders.config(view)
    for problem in config.problems:
        yield Finding("config", at_place(FILE), problem, "warning")
    if not is_inside(view.root, config.memories):
        message = "It is a link out of the project, and is not followed."
        yield Finding("config", at_place(config.memories), message, "error")
    if not config.enabled:
        message = "`enableMemories` is not true, so the agent uses none of these memories."
        yield Finding("memories-disabled", at_place(FILE), message)


def _field_findings(folders: Folders, view: View, doc: Document) -> Iterator[Finding]:
    if not doc.front.end:
        yield Finding("schema", at_place(doc.path, 1), "It has no frontmatter.", "error")
        return
    for name, fault in schema.faults(doc, folders.config(view).types).items():
        # The format's early memories have no id, and the agent reads them all the same.
        severity: Severity = "warning" if name == "id" and not doc.key_path(name) else "error"
        repair = _field_repairs(doc, name)
        place = at_place(doc.path, doc.line_of_field(name))
        yield Finding("schema", place, fault, severity, repair, about=name)
    if isinstance(doc.value("tags"), list) and any(tag != tag.lower() for tag in doc.tags):
        message, repair = "Tags should be in lower case.", _field_repairs(doc, "tags")
        yield Finding(
            "tag-case", at_place(doc.path, doc.line_of_field("tags")), message, choices=repair
        )


def _field_repairs(doc: Document, name: str) -> tuple[Choice, ...]:
    """Offer a repair for a field, but only if its value needs no guess."""
    if name != "tags" and (doc.key_path(name) or name not in ("id", "strength", "modified")):
        return ()

    def work(draft: Draft, doc: Document) -> None:
        if name == "tags":
            draft.put_bookkeeping(
                schema.with_fields(doc, {name: [tag.lower() for tag in doc.tags]})
            )
        elif not doc.key_path(name):
            given = {"id": schema.fresh_id(draft, doc.title), "strength": 1}
            draft.put_bookkeeping(
                schema.with_fields(doc, {name: given.get(name, Bare(draft.today))})
            )

    return _repair_choices(
        f"set `{name}`", doc.path, work, safe=not isinstance(doc.value(name), dict)
    )


def _folder_findings(folders: Folders, view: View, doc: Document) -> Iterator[Finding]:
    def work(draft: Draft, doc: Document) -> None:
        if not draft.exists(right_path):
            draft.move(doc.path, right_path)

    kind = doc.field("type")
    if kind not in folders.config(view).types:
        return
    right_path = folders.path_as(doc.path, kind)
    if right_path != doc.path:
        message = f"Its type is {kind}, so it belongs at {right_path}."
        repair = () if view.exists(right_path) else _repair_choices("move it", doc.path, work)
        line = doc.line_of_field("type")
        yield Finding("wrong-folder", at_place(doc.path, line), message, "error", choices=repair)


def _tracker_findings(folders: Folders, view: View, doc: Document) -> Iterator[Finding]:
    slug, strength = stem(doc.path), schema.strength(doc)
    tracker = trackers.read(folders, view, slug)
    repair = _repair_choices(
        "track it", doc.path, lambda d, doc: trackers.match(folders, d, doc, start=True)
    )
    if not tracker:
        if strength > 1 and folders.config(view).tracking:
            message = f"Its strength is {strength}, and it has no tracker."
            line = doc.line_of_field("strength")
            yield Finding("untracked", at_place(doc.path, line), message, choices=repair)
    elif not (values := trackers.values(tracker)):
        yield Finding(
            "bad-tracker", at_place(tracker.path, 1), "It is not a YAML mapping.", "warning"
        )
    elif values.get("strength") != str(strength) and len(trackers.owners(folders, view, slug)) == 1:
        message = f"Its tracker does not have its strength, {strength}."
        line = doc.line_of_field("strength")
        yield Finding("tracker-strength", at_place(doc.path, line), message, "warning", repair)


def _duplicate_findings(
    docs: list[Document], rule: str, what: str, key: Callable[[Document], str]
) -> Iterator[Finding]:
    first: dict[str, str] = {}
    for doc in docs:
        if not key(doc):
            continue
        other = first.setdefault(key(doc), doc.path)
        if other != doc.path:
            line = doc.line_of_field(what)
            yield Finding(rule, at_place(doc.path, line), f"{other} has this {what}.", "warning")


def _file_name_findings(folders: Folders, view: View) -> Iterator[Finding]:
    types = folders.config(view).types
    for path, card in view.cards.items():
        is_typed = card.type and type_folder(path) in types
        if is_typed and ".memory" not in path and view.layout.holds(path):
            message = "The agent reads only names that end in .memory.md or .memory.crux.md."
            yield Finding("file-name", at_place(path), message, "warning")


def _orphaned_tracker_findings(folders: Folders, view: View) -> Iterator[Finding]:
    folder = folders.paths.trackers
    try:
        names = os.listdir(view.root / folder) if is_inside(view.root, folder) else []
    except OSError:
        return
    for slug in sorted(filter(None, map(trackers.slug_of, names))):
        path = trackers.path_of(folders, slug)
        if view.exists(path) and not trackers.owners(folders, view, slug):
            # Not safe: its memory may have been renamed, and these are its only counts.
            repair = _repair_choices(
                "delete it", path, lambda d, doc: d.delete(doc.path), safe=False
            )
            message = f"No memory has the slug {slug}."
            yield Finding("orphaned-tracker", at_place(path), message, "warning", choices=repair)


def _index_findings(folders: Folders, view: View, docs: list[Document]) -> Iterator[Finding]:
    path = folders.paths.index
    listing = view.optional_document(path)
    rebuild = repair_choice(
        "rebuild the index",
        "Rebuild the index",
        lambda draft: draft.put_bookkeeping(index.rebuilt(folders, draft)),
        safe=bool(listing),
    )
    if not listing:
        if docs:
            message = "There is no index that can be read, so the agent must open every memory."
            yield Finding("missing-index", at_place(path), message, choices=(rebuild,))
        return
    rows = {row.get("file"): row for row in index.rows_of(listing)}
    for doc in docs:
        if not (row := rows.get(doc.path)):
            message = "The index has no row for it."
            yield Finding("not-indexed", at_place(doc.path), message, "warning", choices=(rebuild,))
        elif wrong := index.differences(row, index.wanted(folders, view, doc)):
            message = f"The row of {doc.path} is out of date: {', '.join(wrong)}."
            place = at_place(path, row.line)
            yield Finding("stale-row", place, message, "warning", (rebuild,), about=doc.path)
    for file, row in rows.items():
        if not (folders.is_memory(file) and view.card(file)):
            message = f"There is no memory at “{file}”."
            yield Finding("dead-row", at_place(path, row.line), message, "warning", (rebuild,))


def _repair_choices(
    label: str, path: str, work: Callable[[Draft, Document], object], *, safe: bool = True
) -> tuple[Choice, ...]:
    """A repair of one file, which an earlier repair may have moved away."""

    def mend(draft: Draft) -> None:
        moved = [] if draft.exists(path) else schema.with_slug(draft, stem(path))
        for doc in draft.documents(moved if len(moved) == 1 else [path]):
            work(draft, doc)

    return (repair_choice(label, f"Mend {path}: {label}", mend, safe=safe),)
