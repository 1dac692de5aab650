"""Reference trackers: a YAML file for each slug, which follows its memory."""

import posixpath
from collections.abc import Mapping
from typing import Any

from memtend.core.agents.crux import schema
from memtend.core.agents.crux.folders import Folders
from memtend.core.draft import Draft
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.frontmatter import as_text, keys_in, load
from memtend.core.text.names import one_line, stem
from memtend.core.text.yaml_edit import Bare, render, set_key
from memtend.core.view import View

_SUFFIX = ".refs.yml"
_RECENT = "recent_references"


def path_of(folders: Folders, slug: str) -> str:
    return f"{folders.paths.trackers}/{slug}{_SUFFIX}"


def slug_of(path: str) -> str:
    return posixpath.basename(path).removesuffix(_SUFFIX) if path.endswith(_SUFFIX) else ""


def read(folders: Folders, view: View, slug: str) -> Document | None:
    return view.optional_document(path_of(folders, slug))


def values(tracker: Document | None) -> dict[str, Any]:
    """Return a tracker's fields. A missing or invalid one has none, and is never rewritten."""
    found = load(tracker.text) if tracker else None
    return found if isinstance(found, dict) else {}


def owners(folders: Folders, view: View, slug: str) -> list[str]:
    return [path for path in schema.with_slug(view, slug) if folders.is_memory(path)]


def follow(folders: Folders, draft: Draft, old: str, new: str | None) -> None:
    """Move, merge or delete the tracker of a memory that went from `old` to `new`, or is gone.

    A tracker that another memory shares stays.
    """
    tracker = read(folders, draft, stem(old))
    if not tracker or owners(folders, draft, stem(old)):
        return
    wanted = path_of(folders, stem(new)) if new else ""
    if wanted and (not draft.exists(wanted) or draft.speller.spell(wanted) == tracker.path):
        draft.move(tracker.path, wanted, upkeep=True)
        return
    successor = read(folders, draft, stem(new)) if new else None
    if successor and values(successor):
        draft.put_bookkeeping(_add_references(folders, draft, successor, values(tracker)))
    draft.delete(tracker.path, upkeep=True)


def match(folders: Folders, draft: Draft, doc: Document, *, start: bool = False) -> None:
    """Make the tracker agree with its memory. With `start`, make one if there is none."""
    slug = stem(doc.path)
    if start and folders.config(draft).tracking and not draft.exists(path_of(folders, slug)):
        draft.put_bookkeeping(_new_tracker(folders, draft, doc))
    tracker = read(folders, draft, slug)
    if tracker and values(tracker):
        shared = len(owners(folders, draft, slug)) > 1
        own = {} if shared else {"strength": Bare(schema.strength(doc))}
        draft.put_bookkeeping(_set_values(tracker, {"slug": slug, **own}))


def refer(folders: Folders, draft: Draft, doc: Document, reason: str) -> None:
    """Count one reference, made today."""
    match(folders, draft, doc, start=True)
    tracker, today = read(folders, draft, stem(doc.path)), str(draft.today)
    if tracker and values(tracker) and folders.config(draft).tracking:
        use = {"conversation_id": "memtend", "count": "1", "last": today}
        if reason.strip():
            use["context"] = one_line(reason)
        more = {"references": "1", "last_referenced": today, _RECENT: [use]}
        draft.put_bookkeeping(_add_references(folders, draft, tracker, more))


def _new_tracker(folders: Folders, view: View, doc: Document) -> Document:
    """Make a tracker with no references. It starts at `created`, so the idle days stay the same."""
    since = first_date(doc.field("created")) or view.today
    lines = [
        "# How often this memory is used.",
        *render("slug", stem(doc.path)),
        "references: 0",
        f"last_referenced: {since}",
        f"strength: {schema.strength(doc)}",
        f"{_RECENT}: []",
    ]
    return view.layout.document(path_of(folders, stem(doc.path)), b"").spliced(0, 0, lines)


def _set_values(tracker: Document, new: Mapping[str, Any]) -> Document:
    have = values(tracker)
    for name, value in new.items():
        if value and have.get(name) != value:
            lines = tracker.lines
            tracker = tracker.edited([set_key(lines, 0, len(lines), [name], value)])
    return tracker


def _add_references(
    folders: Folders, view: View, tracker: Document, other: dict[str, Any]
) -> Document:
    both = (values(tracker), other)
    total = sum(schema.number(one.get("references")) for one in both)
    last = max(first_date(as_text(one.get("last_referenced"))) or "" for one in both)
    tracker = _set_values(tracker, {"references": Bare(total), "last_referenced": Bare(last)})
    uses = _merge_recent_uses(both)[: folders.config(view).most_references]
    if not uses or uses == both[0].get(_RECENT):
        return tracker
    lines = [f"{_RECENT}:"]
    for use in uses:
        for at, (name, text) in enumerate(use.items()):
            bare = text in (str(schema.number(text)), first_date(text))
            value = Bare(text) if bare and name in ("count", "last") else text
            lines.append(("    " if at else "  - ") + schema.line(name, value))
    end = len(tracker.lines)
    spans = (key[1:3] for key in keys_in(tracker.lines, 0, end) if key.name == _RECENT)
    return tracker.spliced(*next(spans, (end, end)), lines)


def _merge_recent_uses(trackers: tuple[dict[str, Any], ...]) -> list[dict[str, str]]:
    """One use for each spec or conversation, the most frequent first."""
    uses: dict[str, dict[str, str]] = {}
    for listed in (one.get(_RECENT) for one in trackers):
        if not isinstance(listed, list):
            continue
        for given in listed:
            if isinstance(given, dict):
                use = {name: as_text(value) for name, value in given.items()}
                where = str([p for p in use.items() if p[0] not in ("count", "last", "context")])
                if known := uses.get(where):
                    times = sum(schema.number(one.get("count")) for one in (known, use))
                    last = max(one.get("last", "") for one in (known, use))
                    use = known | use | {"count": str(times), "last": last}
                uses[where] = use
    return sorted(uses.values(), key=lambda use: -schema.number(use.get("count")))
