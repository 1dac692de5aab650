"""The Plan of a purge: each mention gets its fate, and the records are written."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from memtend.core.draft import Draft
from memtend.core.errors import Clash
from memtend.core.language.name_matches import Span
from memtend.core.layouts.shared.tombstones import fingerprint_name
from memtend.core.plan import Plan
from memtend.core.purge.audit_log import LEGAL_BASES, write_records
from memtend.core.purge.choices import honour_kept, measure_loss
from memtend.core.purge.eraser import Eraser
from memtend.core.purge.mentions import Mention, find_mentions, line_starts
from memtend.core.purge.redaction import apply_fates, redact_path
from memtend.core.purge.survey import Survey, survey
from memtend.core.text.document import Document
from memtend.core.text.names import counted, folder_of, is_markdown
from memtend.core.view import View


def purge(
    view: View, found: Survey, key: bytes | None = None, legal_basis: str = LEGAL_BASES[0]
) -> Plan:
    """The Plan that gives each mention its fate. It cannot be undone.

    With the user's `key`, it also writes the tombstone and the purge log.
    """
    found = found._replace(mentions=honour_kept(found.mentions))
    draft, subject = Draft(view), found.subject
    eraser = Eraser(view, subject, found.mentions)
    by_path: dict[str, list[Mention]] = {}
    for mention in found.mentions:
        if mention.fate != "keep":
            by_path.setdefault(mention.path, []).append(mention)
    for path, mentions in by_path.items():
        _change_content(draft, found, eraser, path, mentions)
    for path, mentions in by_path.items():
        _rename_file(draft, found, eraser, path, mentions)
    view.layout.update_after_purge(draft)
    count = len(draft.changes())
    if key:
        _record(draft, found, key, legal_basis)
    plan = draft.plan("", bookkeeping=False)
    eraser.left = view.after(plan)
    folders = {
        str(up)
        for path in by_path.keys() - view.instructions.keys()
        for up in PurePosixPath(path).parents
    }
    return plan._replace(
        summary=f"Purge a subject from {counted(count, 'file')}",
        kind="purge",
        preview=True,
        vacates=tuple(folder for folder in folders if subject.is_in(f"{folder}/")),
        eraser=eraser,
        loss=f"{measure_loss(found)}{_describe_kept(found)}",
    )


def _describe_kept(found: Survey) -> str:
    kept = sum(mention.fate == "keep" for mention in found.mentions)
    return f" Left as it is: {counted(kept, 'match', 'matches')}." if kept else ""


def _change_content(
    draft: Draft, found: Survey, eraser: Eraser, path: str, mentions: Sequence[Mention]
) -> None:
    layout, seen = draft.layout, found.seen[path]
    if seen and draft.read_whole(path) != seen:
        raise Clash(f"{path} has changed since it was searched.", "Start the purge again.")
    doc = layout.document(path, seen)
    whole = next((mention for mention in mentions if mention.kind == "file"), None)
    if whole and whole.fate == "delete":
        eraser.forget(doc)
        draft.delete(path)
        return
    if whole:
        inside = find_mentions(doc, found.subject, lambda link: False)
        mentions = [mention._replace(fate="redact") for mention in inside if mention.certain]
    clean = apply_fates(doc, _sparing_live_links(draft.before, found, doc, mentions))
    eraser.texts |= {fact.text for fact in doc.facts} - {fact.text for fact in clean.facts}
    if not clean.text.strip() and layout.role(doc) == "inbox":
        draft.delete(path)
    elif seen:  # Else only its name was searched.
        draft.write(path, clean.data, upkeep=layout.is_bookkeeping(path))
        if layout.holds(path):
            draft.revised.add(path)


def _sparing_live_links(
    view: View, found: Survey, doc: Document, mentions: Sequence[Mention]
) -> list[Mention]:
    """Leave the target of a link to a file that keeps its name, or the link would be dead."""
    taken = (one for one in found.mentions if one.fate != "keep" and one.kind in ("file", "name"))
    leaving, starts = {one.path for one in taken}, line_starts(doc)
    live = [
        range(starts[link.row] + link.target_span[0], starts[link.row] + link.target_span[1])
        for link, path in (view.links(doc) if is_markdown(doc.path) else ())
        if path and path not in leaving
    ]

    def outside(mention: Mention) -> tuple[Span, ...]:
        return tuple(s for s in mention.spans if not any(s[0] in columns for columns in live))

    return [one if one.certain else one._replace(spans=outside(one)) for one in mentions]


def _rename_file(
    draft: Draft, found: Survey, eraser: Eraser, path: str, mentions: Sequence[Mention]
) -> None:
    spans = [span for mention in mentions if mention.kind == "name" for span in mention.marks]
    if any(mention.kind == "file" for mention in mentions):
        spans = [match.span for match in found.subject.find(path) if match.certain]
    if spans and draft.exists(path):
        eraser.renamed.add(path)
        draft.move(path, _find_free_path(draft, redact_path(path, spans)))


def _record(draft: Draft, found: Survey, key: bytes, legal_basis: str) -> None:
    subject, changes = found.subject, draft.changes()
    chosen = [mention for mention in found.mentions if mention.fate != "keep"]
    own = {mention.path for mention in chosen if mention.kind == "file"}

    def nameless(path: str) -> str:
        """A file of theirs may go by a nickname, so its whole name goes."""
        path = (
            posixpath.join(folder_of(path), "redacted.md") if path in own else draft.name_of(path)
        )
        return redact_path(path, [match.span for match in subject.find(path)])

    counting = [mention for mention in found.mentions if mention.certain or mention.fate != "keep"]
    paths, fates = {mention.path for mention in counting}, Counter(m.fate for m in counting)
    left = survey(draft, subject, within={*paths, *(change.path for change in changes)})
    archives = draft.before.documents(filter(draft.layout.is_archived, paths))
    deleted, redacted, kept = fates["delete"], fates["redact"], fates["keep"]
    details = {
        "action": "delete" if deleted else "anonymize",
        "action_detail": f"{deleted} deleted, {redacted} redacted, {kept} kept",
        "legal_basis": legal_basis,
        "malformed_archives_processed": sum(bool(doc.front.problems) for doc in archives),
        "override_used": bool(kept),
        "reingest_blocked": True,
        "proof": {
            "grep_count_before": found.total(),
            "grep_count_after": left.total(),
            "files_modified": len(changes),
            "log_md_lines_appended": 0,
        },
        "audit_signature": "human-reviewed" if found.reviewed else "automated",
    }
    prints = [fingerprint_name(key, name) for name in subject.names]
    write_records(draft, prints, [nameless(c.source or c.path) for c in changes], details)


def _find_free_path(view: View, path: str) -> str:
    """Tell redacted names apart where they coincide, without a word that could say anything."""
    folder, name = posixpath.split(path)
    prefix = ""
    while view.exists(path):
        prefix += "x"
        path = posixpath.join(folder, f"{prefix}-{name}")
    return path
