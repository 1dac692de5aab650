"""Taking a purged subject out of the old versions in the journal and the snapshots."""

from collections.abc import Iterable, Sequence

from memtend.core.plan import Change
from memtend.core.purge.large_files import holds_in_any_encoding
from memtend.core.purge.mentions import Mention, find_mentions
from memtend.core.purge.ownership import is_own
from memtend.core.purge.redaction import apply_fates
from memtend.core.purge.subject import Subject
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.encoding import is_garbled
from memtend.core.text.names import name_key
from memtend.core.view import View


class Eraser:
    """Takes out of old versions the name, and also what went with it: the subject's own facts."""

    spares_live = True

    def __init__(self, view: View, subject: Subject, chosen: Iterable[Mention] = ()) -> None:
        self.left, self.subject = view, subject
        self.own: set[str] = set()
        self.texts: set[str] = set()
        self.renamed: set[str] = set()  # The old paths of files that lost the name.
        # What a person took or reworded, an old version loses too.
        self._chosen = {(one.form, one.text): one for one in chosen if one.fate != "keep"}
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
        return text in self.own or text in self.renamed or self.subject.is_in(text)

    def erase(self, path: str, data: bytes) -> bytes | None:
        if path in self.own:
            return None
        doc, keys = self.left.layout.document(path, data), set(map(name_key, self.own))
        if (is_garbled(doc.text) or b"\0" in data) and self._is_unreachable(doc):
            return None
        doc = self.left.layout.without_entries(doc, self.own)
        standing = self._latest(path)
        if not self.left.exists(path) and standing <= self.texts:
            standing = set()  # It said nothing of its own, and so was theirs under another name.
        mentions = find_mentions(doc, self.subject, lambda link: link.key in keys)
        doc = apply_fates(doc, map(self._as_chosen, mentions))
        gone = [f.block for f in doc.facts if f.text in self.texts and f.text not in standing]
        doc = edits.remove(doc, [(block.start, block.end) for block in gone])
        return None if self.subject.is_in(doc.text) else doc.data

    def _is_unreachable(self, doc: Document) -> bool:
        """Whether the name is in a part that was saved in another encoding than the rest."""
        if is_garbled(doc.text):
            return holds_in_any_encoding(doc.data, self.subject)
        return self.subject.is_in(doc.data.decode(errors="replace"))

    def _as_chosen(self, mention: Mention) -> Mention:
        chosen = self._chosen.get((mention.form, mention.text))
        if chosen is None or chosen.fate not in mention.fates:
            return mention
        return mention._replace(fate=chosen.fate, words=chosen.words)

    def _latest(self, path: str) -> set[str]:
        """What another entry says, or said to the end, is its own, though the subject's said it."""
        now = self.left.optional_document(path)
        return {fact.text for fact in now.facts} if now else self._last.get(path, set())
