"""Importing another store or vault, with a pass over the duplicates."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from memtend.core.finding import Choice, Finding, no_change, reasons
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.plan import Plan
from memtend.core.text.names import counted, is_within, name_key
from memtend.core.text.ref import at_place
from memtend.core.transfer.copying import Copier, safe_folder
from memtend.core.transfer.source import TOP, Note, Source, marks_in
from memtend.core.truth.duplicate_entries import duplicate_entries
from memtend.core.view import View

FATES = ("merge", "skip", "create")


class ImportPreview(NamedTuple):
    """A Source's notes, by what an import would make of them."""

    new: list[Note]
    duplicates: dict[str, str]  # A note's path, and the entry that it seems to repeat.
    present: list[Note]
    left_out: list[str]


class Import(NamedTuple):
    source: Source
    category: str | None = None
    folder: str = ""
    override: bool = False

    def sort(self, view: View) -> ImportPreview:
        view.layout.entry_path(view, NewEntry("Note", self.folder))  # It refuses a bad folder.
        copier, found = self._copier(view), ImportPreview([], {}, [], [*self.source.unread])
        for note in self.source.within(self.category):
            if copier.has(note):
                found.present.append(note)
            elif refusal := copier.refusal(note):
                found.left_out.append(refusal)
            else:
                found.new.append(note)
        twins = self._find_duplicates(copier, found.new)
        return found._replace(
            new=[n for n in found.new if n.doc.path not in twins], duplicates=twins
        )

    def plan(self, view: View, found: ImportPreview, duplicates: str = "skip") -> Plan:
        copier = self._copier(view)
        for note in found.new:
            self._create(copier, note)
        for origin, twin in found.duplicates.items():
            if duplicates == "create":
                self._create(copier, self.source.notes[origin])
            elif duplicates == "merge":
                copier.merge(self.source.notes[origin], twin)
        copier.mend_links(found.duplicates)
        copier.draft.warnings += [f"Left out: {why}" for why in found.left_out]
        count = counted(len(copier.written), "entry", "entries")
        plan = copier.draft.plan(f"Import {count} from {self.source.root.name}")
        return plan._replace(overrides=self.override)

    def findings(self, view: View, duplicates: Mapping[str, str]) -> Iterator[Finding]:
        return (self._finding(view, origin, twin) for origin, twin in duplicates.items())

    def _finding(self, view: View, origin: str, twin: str) -> Finding:
        one = ImportPreview([], {origin: twin}, [], [])

        def choice(key: str, fate: str, label: str) -> Choice:
            return Choice(key, label, lambda view, _: self.plan(view, one, fate))

        merging = self._copier(view)
        merging.merge(self.source.notes[origin], twin)
        return Finding(
            "import-duplicate",
            at_place(twin),
            f"{origin} in {self.source.root.name} seems to be about the same thing as {twin}.",
            "warning",
            choices=(
                choice("m", "merge", f"merge it into {twin}"),
                no_change("y", "keep ours, and leave it out"),
                choice("c", "create", "create a separate entry"),
            ),
            change=merging.draft.changes()[0],
            reasons=reasons("The diff shows what a merge would add."),
        )

    def _copier(self, view: View) -> Copier:
        return Copier(view, self.source, "imported", self.override)

    def _create(self, copier: Copier, note: Note) -> str:
        below, chosen = note.folder, (self.category or TOP).strip("/")
        if self.folder and is_within(f"{below}/", chosen):
            below = below[len(chosen) + 1 :]
        folders = (safe_folder(copier.draft, self.folder, below), self.folder)
        return copier.create(note, folders, typed=not self.folder)

    def _find_duplicates(self, copier: Copier, notes: Sequence[Note]) -> dict[str, str]:
        """Map each note to the entry that it seems to repeat, if any.

        That is an earlier copy of it, else an entry of the same name, else one that the check for
        duplicates pairs with it.
        """
        view = copier.draft.before
        # What the source itself kept apart stays apart, and sync/ is written over.
        apart = {*copier.copies.values(), *(p for m, p in marks_in(view) if m.verb == "synced")}
        ours = {p for p, card in view.cards.items() if card.role == "entry" and card.digest} - apart
        twins = {}
        for note in notes:
            named = (card.path for card in view.named(name_key(note.doc.title)))
            twin = copier.copies.get(note.doc.path) or next((p for p in named if p in ours), "")
            if twin:
                twins[note.doc.path] = twin
        rest = [note for note in notes if ours and note.doc.path not in twins]
        origins = {self._create(copier, note): note.doc.path for note in rest}
        if not origins:
            return twins
        for finding in duplicate_entries(copier.draft):
            old, new = sorted((ref.path for ref in finding.refs), key=origins.__contains__)
            if old in ours and new in origins:
                twins.setdefault(origins[new], old)
        return twins
