"""A merge makes a new, consolidated memory: in volumes, if it is too large for one file."""

import re
from collections.abc import Iterator
from itertools import count

from memtend.core.agents.crux import schema
from memtend.core.agents.crux.folders import Folders
from memtend.core.draft import Draft
from memtend.core.layouts.shared.relink import relinked
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.frontmatter import as_list
from memtend.core.text.names import folder_of, stem
from memtend.core.text.yaml_edit import Bare


def consolidate(folders: Folders, draft: Draft, kept: str) -> str:
    """Set the fields of the memory that others were merged into, and return its new path."""
    gone = [
        path
        for path, successor in draft.merged.items()
        if successor == kept and folders.is_memory(path)
    ]
    parts, config = list(draft.before.documents([kept, *gone])), folders.config(draft)
    own = [part.field("id") or schema.hashed(part.title)[:7] for part in parts]
    earlier = [one for part in parts for one in as_list(part.value("consolidated_from"))]
    ids, doc = list(dict.fromkeys([*earlier, *own])), draft.document(kept)
    kind = folders.require_type(draft, min((p.field("type") for p in parts), key=config.rank))
    created = [first_date(part.field("created")) for part in parts]
    days = [day for day in created if day]
    fields = {
        "id": schema.fresh_id(draft, doc.title, ids),
        "type": kind,
        "strength": sum(map(schema.strength, parts)),
        "created": Bare(min(days, default=draft.today)),
        "modified": Bare(draft.today),
        "consolidated_from": ids,
    }
    doc = schema.with_fields(doc, fields)
    path = folders.path_as(kept, kind)
    draft.put(doc)
    if len(_volume_spans(folders, draft, doc)) > 1 and not doc.field("consolidation_part"):
        part, path = _next_volume(draft, path, stem(path))
        volume = {"consolidation_topic": stem(kept), "consolidation_part": part}
        draft.put(schema.with_fields(doc, volume))
    _move_to(draft, kept, path)
    return path


def split(folders: Folders, draft: Draft, path: str) -> None:
    """Move what does not fit to further volumes. The first keeps the links and the strength."""
    doc = draft.document(path)
    (_, end), *others = _volume_spans(folders, draft, doc)
    draft.put(doc.spliced(end, len(doc.lines), []))
    topic = doc.field("consolidation_topic") or stem(path)
    for start, end in others:
        part, new = _next_volume(draft, path, topic)
        title = re.sub(r" \(part \d+\)$", "", doc.title) + f" (part {part})"
        fields = {"id": schema.fresh_id(draft, title), "title": title, "strength": 1}
        volume = doc.spliced(doc.front.end, len(doc.lines), ["", *doc.lines[start:end]])
        volume = schema.with_fields(volume, {**fields, "aliases": None, "consolidation_part": part})
        draft.put(draft.layout.document(new, volume.data))


def _move_to(draft: Draft, kept: str, path: str) -> None:
    if path in draft.merged:  # The namesake that it absorbed was here, so no file can move here.
        doc = draft.layout.document(path, draft.document(kept).data)
        draft.put(relinked(doc, kept, draft.before, draft, {}))
        draft.delete(kept)
        del draft.merged[path]
        draft.merged[kept] = path
    elif path != kept:
        draft.move(kept, path)
    draft.merged.update({old: path for old, successor in draft.merged.items() if successor == kept})


def _next_volume(draft: Draft, path: str, topic: str) -> tuple[int, str]:
    topic = re.sub(r"[^\w-]+", "-", topic)
    part = next(n for n in count(1) if not schema.with_slug(draft, f"{topic}-pt{n}"))
    suffix = path[path.rindex(".memory.") :]
    return part, f"{folder_of(path)}/{topic}-pt{part}{suffix}"


def _volume_spans(folders: Folders, draft: Draft, doc: Document) -> list[tuple[int, int]]:
    """The rows of each volume's body."""
    config, newline = folders.config(draft), 2 if b"\r\n" in doc.data else 1
    in_bytes = config.unit == "bytes"
    sizes = [len(x.encode(errors="replace")) + newline if in_bytes else 1 for x in doc.lines]
    start = end = doc.front.end
    if sum(sizes) <= config.most_consolidated:
        return [(start, len(sizes))]
    # What a volume adds to the frontmatter: its topic, its number and a longer title.
    added = 80 + len(stem(doc.path).encode(errors="replace")) if in_bytes else 3
    room, spans = config.most_consolidated - sum(sizes[:start]) - added, []
    for first, last in _unbreakable_spans(doc):
        if end > start and sum(sizes[start:last]) > room > 0:
            spans.append((start, end))
            start = first
        end = last
    return [*spans, (start, len(sizes))]


def _unbreakable_spans(doc: Document) -> Iterator[tuple[int, int]]:
    """Yield the line spans that a split keeps whole: a heading with what follows, a table, a block.

    A long paragraph may be split at any line.
    """
    start = None
    for block, following in zip(doc.blocks, [*doc.blocks[1:], None], strict=False):
        start = block.start if start is None else start
        if following and (block.kind == "heading" or following.kind == "row"):
            continue
        ends = [block.end]
        if block.kind == "paragraph" and block.end - block.start > 20:
            ends = list(range(block.start + 1, block.end + 1))
        for end in ends:
            yield start, end
            start = end
        start = None
