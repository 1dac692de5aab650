"""Purging a subject: from the store, and from the old versions that we hold."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from memtend.core.draft import Draft
from memtend.core.errors import Clash, Unreadable
from memtend.core.plan import Change, Plan
from memtend.core.purge.audit_log import LEGAL_BASES, form_of, write_records
from memtend.core.purge.mentions import Mention, is_own, mentions_in, redacted_path, without
from memtend.core.purge.subject import Subject, flattened, has_word
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.encoding import decode
from memtend.core.text.fingerprints import Fingerprint
from memtend.core.text.links import Link
from memtend.core.text.names import counted, folder_of, is_markdown, name_key
from memtend.core.view import View

_TELLING = 50  # A keyword that more files than this use says nothing about the subject.


class Survey(NamedTuple):
    """Every mention of a subject, each with a fate that a person may change."""

    subject: Subject
    mentions: list[Mention]
    beyond_reach: list[str]
    seen: dict[str, bytes]
    reviewed: bool = False  # A person has been through the mentions.

    def total(self, *, certain: bool = True) -> int:
        return sum(mention.certain == certain for mention in self.mentions)


def survey(
    view: View, subject: Subject, *, redact: bool = False, within: Iterable[str] | None = None
) -> Survey:
    """Look in every file that the store owns. With `redact`, nothing is deleted by default."""
    found = Survey(subject, [], [], {})
    data, flats = {}, {}
    for path in view.files() if within is None else filter(view.exists, within):
        try:
            data[path] = view.read_whole(path) or b""
        except Unreadable as error:
            found.beyond_reach.append(f"Not searched: {error.message}")
            continue
        flats[path] = flattened(f"{path}\n{decode(data[path])}")

    for path in view.layout.files.neighbours if within is None else ():
        with suppress(Unreadable):
            if subject.is_in(decode(view.read_whole(path) or b"")):
                found.beyond_reach.append(f"{path} holds the name, but is not part of the store.")

    def suspects() -> dict[str, Document]:
        paths = (path for path, flat in flats.items() if subject.may_be_in(flat))
        return {path: view.layout.document(path, data[path]) for path in paths}

    docs = suspects()
    own = {path for path, doc in docs.items() if is_own(doc, subject)}
    keywords = {word for path in own for word in (*docs[path].tags, *docs[path].names)}
    if keywords := {word for word in keywords if _is_telling(flattened(word), flats.values())}:
        subject = subject.also_suspecting(keywords)
        found = found._replace(subject=subject)  # The receipt counts them when the entry has gone.
        docs = suspects()
    docs |= {d.path: d for path in own for d in view.documents(view.backlinks(path))}
    for path, doc in sorted(docs.items(), key=lambda pair: (pair[0] not in own, pair[0])):
        found.seen[path] = doc.data
        if path in own:
            about = f"{doc.title}, {counted(len(doc.facts), 'fact')}" if is_markdown(path) else ""
            found.mentions.append(Mention(path, "file", "delete", text=about))
            if not (real := (view.root / path).resolve()).is_relative_to(view.root):
                found.beyond_reach.append(f"{path} is a link to {real}, which is not deleted.")
            continue
        if subject.find(path)[0]:
            found.mentions.append(Mention(path, "name", "redact", text=path))
        elif subject.find(posixpath.basename(path))[1]:
            found.mentions.append(Mention(path, "name", "keep", text=path, certain=False))
        if "\0" not in doc.text or is_markdown(path):
            theirs = _leads_to(view, path, own)
            found.mentions.extend(mentions_in(doc, subject, theirs, form_of(view, doc)))
        elif subject.is_in(doc.text):
            found.beyond_reach.append(f"{path} is not text, and holds the name. It is not edited.")
    if redact:
        found.mentions[:] = [m._replace(fate="redact") if m.certain else m for m in found.mentions]
    return found


def purge(
    view: View, found: Survey, key: bytes | None = None, legal_basis: str = LEGAL_BASES[0]
) -> Plan:
    """The Plan that gives each mention its fate. It cannot be undone.

    With the user's `key`, it also writes the tombstone and the purge log.
    """
    draft, subject = Draft(view), found.subject
    eraser = Eraser(view, subject)
    by_path: dict[str, list[Mention]] = {}
    for mention in found.mentions:
        if mention.fate != "keep":
            by_path.setdefault(mention.path, []).append(mention)
    _carry_out(draft, found, eraser, by_path)
    view.layout.update_bookkeeping(draft)
    count = len(draft.changes())
    if key:
        _record(draft, found, key, legal_basis)
    plan = draft.plan("", bookkeeping=False)
    eraser.left = view.after(plan)
    folders = {str(up) for path in by_path for up in PurePosixPath(path).parents}
    return plan._replace(
        summary=f"Purge a subject from {counted(count, 'file')}",
        kind="purge",
        preview=True,
        vacates=tuple(folder for folder in folders if subject.find(folder)[0]),
        eraser=eraser,
    )


def _carry_out(
    draft: Draft, found: Survey, eraser: "Eraser", by_path: dict[str, list[Mention]]
) -> None:
    view, subject, renamed = draft.before, found.subject, {}
    for path, mentions in by_path.items():
        if draft.read_whole(path) != found.seen[path]:
            raise Clash(f"{path} has changed since it was searched.", "Start the purge again.")
        doc = view.layout.document(path, found.seen[path])
        if mentions[0].kind == "file" and mentions[0].fate == "delete":
            eraser.forget(doc)
            draft.delete(path)
            continue
        if mentions[0].kind in ("file", "name"):
            folder, name = posixpath.split(redacted_path(path, subject))
            name = redacted_path(name, subject, possible=not mentions[0].certain)
            renamed[path] = posixpath.join(folder, name)
        if mentions[0].kind == "file":
            sure = [m for m in mentions_in(doc, subject, lambda link: False) if m.certain]
            mentions = [mention._replace(fate="redact") for mention in sure]
        clean = without(doc, mentions)
        eraser.texts |= {f.text for f in doc.facts} - {f.text for f in clean.facts}
        if not clean.text.strip() and view.layout.role(doc) == "inbox":
            draft.delete(path)
        else:
            draft.write(path, clean.data, upkeep=view.layout.is_bookkeeping(path))
            if view.layout.holds(path):
                draft.revised.add(path)
    for path, new in renamed.items():
        if new != path and draft.exists(path):
            draft.move(path, _free(draft, new))


def _record(draft: Draft, found: Survey, key: bytes, legal_basis: str) -> None:
    subject, changes = found.subject, draft.changes()
    chosen = [mention for mention in found.mentions if mention.fate != "keep"]
    own = {mention.path for mention in chosen if mention.kind == "file"}

    def nameless(path: str) -> str:
        """A file of theirs may go by a nickname, so its whole name goes."""
        path = posixpath.join(folder_of(path), "redacted.md") if path in own else path
        return redacted_path(path, subject, possible=True)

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
    prints = [Fingerprint.of(key, name) for name in subject.names]
    write_records(draft, prints, [nameless(c.source or c.path) for c in changes], details)


class Eraser:
    """Takes out of old versions the name, and also what went with it: the subject's own facts."""

    spares_live = True

    def __init__(self, view: View, subject: Subject) -> None:
        self.left, self.subject = view, subject
        self.own: set[str] = set()
        self.texts: set[str] = set()
        self._last: dict[str, set[str]] = {}  # The facts that a file had when it went.

    def forget(self, doc: Document) -> None:
        self.own.add(doc.path)
        self.texts |= {fact.text for fact in doc.facts}

    def learn(self, changes: Sequence[Change]) -> None:
        gone, gathered = {}, False
        for change in changes:
            sides = ((change.path, change.after), (change.source or change.path, change.before))
            docs = [
                self.left.layout.document(path, data) for path, data in sides if data is not None
            ]
            if any(doc.path in self.own or is_own(doc, self.subject) for doc in docs):
                gathered |= change.after is not None and not change.upkeep
                for doc in docs:
                    self.forget(doc)
            elif change.source:
                self._last.setdefault(change.source, self._latest(change.path))
            elif docs and not self.left.exists(change.path):
                gone[change.path] = docs[0]
        for path, doc in gone.items():  # What was merged or filed into their entry is theirs.
            apart = not gathered and self.left.layout.role(doc) == "entry"
            self._last.setdefault(path, {fact.text for fact in doc.facts if apart})

    def names(self, text: str) -> bool:
        return text in self.own or bool(self.subject.find(text)[0])

    def erase(self, path: str, data: bytes) -> bytes | None:
        if path in self.own:
            return None
        doc, keys = self.left.layout.document(path, data), set(map(name_key, self.own))
        doc = self.left.layout.without_entries(doc, self.own)
        standing = self._latest(path)
        if not self.left.exists(path) and standing <= self.texts:
            standing = set()  # It said nothing of its own, and so was theirs under another name.
        doc = without(doc, mentions_in(doc, self.subject, lambda link: link.key in keys))
        gone = [f.block for f in doc.facts if f.text in self.texts and f.text not in standing]
        doc = edits.remove(doc, [(block.start, block.end) for block in gone])
        return None if self.subject.find(doc.text)[0] else doc.data

    def _latest(self, path: str) -> set[str]:
        """What another entry says, or said to the end, is its own, though the subject's said it."""
        now = next(self.left.documents([path]), None)
        return {fact.text for fact in now.facts} if now else self._last.get(path, set())


def _is_telling(word: str, flats: Iterable[str]) -> bool:
    using = (flat for flat in flats if word in flat and has_word(flat, word))
    return len(word) > 2 and next(islice(using, _TELLING, None), None) is None


def _leads_to(view: View, source: str, own: set[str]) -> Callable[[Link], bool]:
    return lambda link: bool(own) and view.resolve(source, link.kind, link.target) in own


def _free(view: View, path: str) -> str:
    """Redacted names can coincide, and no word may tell them apart."""
    folder, name = posixpath.split(path)
    names = (posixpath.join(folder, f"{'x' * n}{'-' * bool(n)}{name}") for n in range(200))
    return next(one for one in names if not view.exists(one))
