"""A purge from start to end, and its receipt. It never claims more than it has looked at."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from memtend.core.agents.plain.layout import Plain
from memtend.core.agents.stores import recognise
from memtend.core.broker import Broker
from memtend.core.errors import MemtendError, Unfinished, cause
from memtend.core.layouts.base import Layout
from memtend.core.plan import Plan
from memtend.core.purge.eraser import Eraser
from memtend.core.purge.mentions import Mention
from memtend.core.purge.other_copies import describe_other_copies
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import Survey, survey
from memtend.core.storage import folder, scrub, transaction
from memtend.core.storage.app_dirs import recorded_root
from memtend.core.storage.catalog import Catalog
from memtend.core.storage.journal import Journal
from memtend.core.storage.spelling import real_path
from memtend.core.text.encoding import decode
from memtend.core.text.names import counted
from memtend.core.view import View


class OtherStoreData(NamedTuple):
    """Our data for another store, which names the subject."""

    id: str
    root: Path | None  # Unknown if the store was only ever read.

    def __str__(self) -> str:
        if self.root is None:
            return "another store"
        return str(self.root) if self.root.is_dir() else f"{self.root}, which has gone"


class Receipt(NamedTuple):
    before: Survey
    after: Survey
    beyond_reach: list[str]
    ours: int | None  # Files of ours that still name the subject. None on a dry run.

    def tally(self) -> str:
        before, after = self.before.total(), self.after.total()
        return (
            f"Matches: {before} before, {after} after, {self.after.total(certain=False)} possible."
        )

    def list_left_whole(self) -> list[Mention]:
        """List what was offered whole and stays. No later search finds it: it has lost the name."""
        mentions = self.before.mentions
        return [one for one in mentions if one.form == "whole" and one.fate == "keep"]

    def verdict(self) -> str:
        if self.ours is None:
            return "memtend's own copies would be erased too."
        if self.after.unedited or (self.ours and self.after.total()):
            return "memtend's own copies hold the name where the store still does."
        if self.ours:
            return (
                f"{counted(self.ours, 'file')} of memtend's own still hold the name. Purge again."
            )
        if self.after.total(certain=False):
            return (
                "memtend's journal and snapshots were searched again, and hold no certain match. "
                "The possible matches that were left stay in our copies too."
            )
        return (
            "memtend's journal, snapshots and caches were searched again, and do not hold the name."
        )


def receipt(broker: Broker, before: Survey, view: View, *, dry_run: bool = False) -> Receipt:
    """What is left is counted by searching again, not by trusting the plan."""
    subject, dirs = before.subject, broker.dirs
    after = survey(view, subject)
    others = [f"memtend's data for {trace} names it." for trace in traces(broker, subject)]
    places = [
        *after.beyond_reach,
        *others,
        *_other_stores(broker, subject),
        *describe_other_copies(broker.root, subject),
    ]
    if view.layout.files.agent_copies:
        places.append(view.layout.files.agent_copies)
    if dry_run:
        return Receipt(before, after, places, None)
    ours = len(list(_naming(dirs.state_of(broker.root), subject)))
    # The catalog has the store's text in lower case and in pieces, where the form of a match cannot
    # be told. It is evidence only if the store itself no longer has the name's letters.
    texts = (f"{path}\n{decode(data)}" for path, data in after.seen.items())
    if after.total() or not any(map(subject.has_letters_in, texts)):
        ours += len(list(_naming(dirs.cache_of(broker.root), subject)))
    return Receipt(before, after, places, ours)


def _other_stores(broker: Broker, subject: Subject) -> Iterator[str]:
    """Name the same agent's other stores that hold the name, such as one that was rehomed."""
    dirs, layout = broker.dirs, broker.layout
    roots = {place.folder for place in layout.locations(dirs.home, None)}
    roots |= set(filter(None, map(recorded_root, dirs.state.glob("stores/*"))))
    for root in sorted({real_path(root) for root in roots if os.path.isdir(root)} - {broker.root}):
        other = recognise(root)
        if other and other.name == layout.name and _holds_name(other, subject):
            yield f"Another store still holds the name: {root}. Purge it there too."


def _holds_name(layout: Layout, subject: Subject) -> bool:
    for path, _ in folder.walk(layout.root, layout.files.scope):
        with suppress(MemtendError):
            if subject.is_in(f"{path}\n{decode(layout.read(path) or b'')}"):
                return True
    return False


def traces(broker: Broker, subject: Subject) -> list[OtherStoreData]:
    dirs, own = broker.dirs, broker.dirs.state_of(broker.root).name
    found = []
    for id in sorted(
        {f.name for base in (dirs.state, dirs.cache) for f in base.glob("stores/*")} - {own}
    ):
        if any(any(_naming(base / "stores" / id, subject)) for base in (dirs.state, dirs.cache)):
            found.append(OtherStoreData(id, recorded_root(dirs.state / "stores" / id)))
    return found


def erase_trace(broker: Broker, trace: OtherStoreData, subject: Subject) -> None:
    """Erase the subject from our data for another store. That store's own files are not touched."""
    cache, state = (base / "stores" / trace.id for base in (broker.dirs.cache, broker.dirs.state))

    def drop_cache() -> None:
        if cache.exists():
            shutil.rmtree(cache)

    try:
        if trace.root is None:
            drop_cache()
            return
        journal = Journal(state, trace.root)
        with journal.locked(), TemporaryDirectory() as scratch:
            if journal.pending():
                raise MemtendError(f"{trace} has an interrupted operation.", "Open it first.")
            layout = recognise(trace.root) or Plain(trace.root)
            catalog = Catalog(trace.root, layout.files.scope, layout, Path(scratch))
            eraser = Eraser(View(catalog, layout, broker.view.today), subject)
            eraser.spares_live = False
            plan = Plan("Purge a subject from our copies", kind="purge", eraser=eraser)
            transaction.apply(journal, plan, broker.clock(), "user")
            scrub.finish(journal, drop_cache)
            catalog.close()
    except OSError as error:
        raise Unfinished(f"Our data for {trace} was not erased: {cause(error)}.") from None


def _naming(top: Path, subject: Subject) -> Iterator[str]:
    """Our files that name the subject. Shards hold single words, so the catalog stands in."""
    for parent, _, names in os.walk(top):
        for name in names:
            if name.endswith((".seg", ".toc")) or name in ("store.json", "words.txt"):
                continue
            try:
                with open(f"{parent}/{name}", "rb", buffering=0) as file:
                    data = file.readall()
            except OSError:
                continue
            if any(map(subject.is_in, _database_text(data) if ".db" in name else [decode(data)])):
                yield name


def _database_text(data: bytes) -> Iterator[str]:
    """In pieces, which take less time and memory. They are cut at NULs, which no name spans."""
    start = 0
    while start < len(data):
        end = data.find(b"\0", start + 2**17) + 1 or len(data)
        # In a row, nothing parts a file's text from its path.
        yield data[start:end].replace(b".md", b".md ").decode(errors="replace")
        start = end
