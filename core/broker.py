"""The Broker: the single door to a store."""

import os
import shutil
import threading
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from memtend.core.agents.stores import layout_at, nested_store_notices
from memtend.core.errors import MemtendError, Unfinished, cause
from memtend.core.layouts.base import Layout
from memtend.core.plan import Change, Plan
from memtend.core.storage import scrub, workspace
from memtend.core.storage.agent_locks import agent_locks
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.catalog import Catalog, Progress
from memtend.core.storage.fingerprint_key import read_key
from memtend.core.storage.journal import Journal, Operation
from memtend.core.storage.passed_files import PassedFiles
from memtend.core.storage.result_cache import ResultCache
from memtend.core.storage.spelling import Speller
from memtend.core.text.card import Card
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.loading.loaded import Loaded
    from memtend.core.search.as_of import AsOf
    from memtend.core.search.hits import Hit
    from memtend.core.search.index import Index
    from memtend.core.search.semantic import SemanticSearch
    from memtend.core.storage.history import History

Clock = Callable[[], datetime]


def _now() -> datetime:
    return datetime.now().astimezone()


_QUICK_TO_EMBED = 1_000  # Facts. They take some seconds, once.


class Broker:
    """An open store. All reading, searching, writing and undoing goes through its Broker.

    To change a store, pass `view` to an action, and pass the Plan that it returns to `apply`. That
    checks the guard, takes the lock, and records the change in the journal. A Broker may be used
    from several threads.

    Search and writing are imported when first used, to keep them off the start-up path.
    """

    def __init__(self, layout: Layout, dirs: AppDirs, clock: Clock) -> None:
        self.root, self.layout, self.clock = layout.root, layout, clock
        self.dirs = dirs
        self.notices: list[str] = []  # What opening the store had to settle.
        self.loaded: list[Loaded] | None = None  # What the agent loads, once it is included.
        self._instructions: dict[str, Card] = {}
        self._journal = Journal(dirs.state_of(self.root), self.root)
        cache_name = layout.name if layout.access == "full" else f"{layout.name}-{layout.access}"
        self._cache = dirs.cache_of(self.root) / cache_name
        self.results = ResultCache(self._cache)
        self.passed_files = PassedFiles(self.results)
        self._catalog = Catalog(self.root, layout.files.scope, layout, self._cache)

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        layout: str | None = None,
        *,
        dirs: AppDirs | None = None,
        clock: Clock = _now,
        refresh: bool = True,
    ) -> Self:
        """Open the store at `path`. With `refresh=False` it is seen as it was last cached."""
        found = layout_at(Path(os.path.expanduser(path)), layout)
        broker = cls(found, dirs or AppDirs.from_environment(), clock)
        if layout is None:
            broker.notices += nested_store_notices(found, broker.dirs.home)
        if broker._journal.interrupted or scrub.is_due(broker._journal):
            with broker._journal.locked():
                broker._recover()
        if refresh:
            broker.refresh()
        return broker

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if "_index" in self.__dict__:
            self._index.close()
        if "_semantic" in self.__dict__:
            self._semantic.close()
        self._catalog.close()

    @property
    def view(self) -> View:
        now = self.clock()
        key = partial(read_key, self.dirs)
        return View(
            self._catalog, self.layout, now.date(), key, now, self._instructions, self.loaded or ()
        )

    def open_masked(self) -> "Broker":
        """Open the store again, to read it without its secrets and its links to the outside.

        It has a catalog and an index of its own, so not even a score depends on what is masked.
        """
        return Broker(self.layout.with_access("masked"), self.dirs, self.clock)

    def refresh(self, progress: Progress | None = None) -> set[str]:
        """Sweep the folder, and return the paths that have changed."""
        changed = self._catalog.sweep(progress)
        return changed | self.include_instructions() if self.loaded is not None else changed

    def include_instructions(self) -> set[str]:
        """From now on, let Views see the files that the agent loads beside the store.

        Returns the paths of those that have changed. A program that never calls this, such as the
        MCP server, can neither read nor write them.
        """
        from memtend.core.agents.instructions import instruction_cards, loaded_with, start_folder

        self.loaded = loaded_with(self.layout, self.dirs.home)
        self.history.watched = str(start_folder(self.layout, self.dirs.home))
        old, new = self._instructions, instruction_cards(self.layout, self.dirs.home, self.loaded)
        if list(old.items()) != list(new.items()):
            self._instructions = new
        return {path for path in old | new if old.get(path) != new.get(path)}

    def update_ages(self) -> set[str]:
        """Date the committed files by git, and return the paths whose dates were set.

        Until then, and where git cannot tell, a file that gives no date has that of its mtime.
        """
        from memtend.core.project.git_process import GitError
        from memtend.core.storage.ages import days_by_git

        try:
            return self._catalog.set_commit_days(days_by_git(self.root, self._catalog.cards))
        except GitError:
            return set()

    def update_index(
        self, progress: Progress | None = None, *, semantic: bool | None = None
    ) -> None:
        """Index the words, and then, for `semantic` search, embed the passages."""
        self._index.update(progress)
        if self.is_semantic(semantic):
            self.notices += self._semantic.update(progress)

    def is_semantic(self, asked: bool | None = None) -> bool:
        """Whether to search by meaning too: as asked, or else as the store's settings say."""
        if asked is None:
            return self.layout.settings(self.view).search_backend == "semantic"
        return asked

    def watch(self, stop: threading.Event) -> Iterator[None]:
        """Yield whenever a refresh is worth it, until `stop` is set."""
        from memtend.core.storage.watcher import wakeups

        return wakeups(self.root, (*self.layout.files.scope, *self._instructions), stop)

    def search(
        self,
        query: str,
        limit: int = 20,
        *,
        literal: bool = False,
        refresh: bool = True,
        wait: bool = True,
        typing: bool = False,
        as_of: "AsOf | None" = None,
        semantic: bool | None = None,
    ) -> list["Hit"]:
        """The best hit of each file, best first. A `limit` of 0 gives all.

        Without `wait`, the catalog answers for what is not indexed yet. While a person is
        `typing`, the last word is a prefix. `as_of` a day, only the facts held then match.
        `semantic` search adds meaning; without `wait`, only as far as `update_index` has got.
        """
        from memtend.core.search import hits
        from memtend.core.search.query import parse, require_short

        require_short(query)
        if refresh:
            self.refresh()
        if literal:
            return hits.literal(self.view, self._catalog, query, limit, lambda card: True, as_of)
        from memtend.core.search.ranking import ranked

        if wait:
            self.update_index(semantic=semantic)
        parsed = parse(query, typing=typing, as_of=as_of)
        by_words = partial(ranked, self.view, self._catalog, self._index, parsed)
        if self.is_semantic(semantic):
            return self._semantic.search(self.view, parsed, by_words, limit)
        return by_words(limit)

    def related(self, text: str) -> list[str]:
        """The files that say something like this, best first. It never waits for the index."""
        question = text[:300].replace('"', " ") + " ?"  # So a file need not hold every word.
        return [hit.path for hit in self.search(question, refresh=False, wait=False)]

    def prepare_nearness(self) -> None:
        """Get `nearness` ready, if a model is at hand and the store is quick to embed."""
        facts = sum(card.facts for card in self.view.cards.values() if card.is_entry)
        if facts <= _QUICK_TO_EMBED and self._semantic.has_model:
            self._semantic.update()

    def nearness(self, text: str) -> dict[str, float]:
        """For each entry that is embedded so far, the cosine of its nearest passage with a text."""
        return self._semantic.nearness(text) if "_semantic" in self.__dict__ else {}

    def suggest(self, query: str, *, as_of: "AsOf | None" = None) -> list[str]:
        """After no hits: variants and spellings that have some. It never waits for the index."""
        from memtend.core.search.query import parse
        from memtend.core.search.suggestions import suggest

        def finds(text: str) -> bool:
            return bool(self.search(text, 1, refresh=False, wait=False, as_of=as_of))

        return suggest(self.view, self._index, parse(query), finds)

    def apply(self, plan: Plan, *, actor: str = "user") -> Plan:
        """Apply a Plan, all or nothing. Returns it as applied, with any warnings that arose."""
        from memtend.core.storage import transaction
        from memtend.core.storage.proposals import Proposals

        with self._journal.locked():
            self._recover()
            self.check_guard(plan)
            if plan.reverts and not any(
                plan.reverts == op.id for s in self._journal.stacks() for op in s
            ):
                raise MemtendError("That operation has already been taken back.")
            speller = Speller(self.root, self.layout.files.scope)
            plan = plan._replace(changes=tuple(map(speller.spell_change, plan.changes)))
            try:
                Proposals(self._journal).note_next_operation(plan.proposals)
                if plan.eraser:
                    self.history.settle_own_changes()
                with agent_locks(self.root, self.layout.files.locks):
                    applied = transaction.apply(self._journal, plan, self.clock(), actor)
            except OSError as error:
                raise MemtendError(
                    f"{error.filename}: {cause(error)}.", "Nothing was changed."
                ) from None
            paths = {path for change in plan.changes for path in (change.path, change.source)}
            self._catalog.update(path for path in paths if path and self.layout.holds(path))
            if self.loaded is not None:
                self.include_instructions()
            self._recover()
        return applied

    def check_guard(self, plan: Plan) -> None:
        """Raise if the guard would refuse this Plan."""
        from memtend.core.guard import Guard

        Guard(self.view).check(plan)

    def undo(self, id: int | None = None) -> Plan:
        return self.apply(self.plan_undo(id))

    def redo(self) -> Plan:
        return self.apply(self.plan_redo())

    def plan_undo(self, id: int | None = None) -> Plan:
        """The Plan that takes back the latest operation that stands, or the one with this id."""
        from memtend.core.actions.undo import revert

        done = [op for op in self._journal.stacks()[0] if id in (None, op.id)]
        if not done:
            self._journal.require_whole_after(0)
            raise MemtendError(
                f"Operation {id} cannot be undone." if id else "There is nothing to undo."
            )
        if id is None:
            self._journal.require_whole_after(done[-1].id)
        plan = revert(self.view, done[-1], self.changes_of(done[-1]), "undo")
        if id is None and self.log()[0].kind == "purge":
            warning = "A purge cannot be undone. This takes back the operation before it."
            return plan._replace(warnings=(warning,), preview=True)
        return plan

    def plan_redo(self) -> Plan:
        from memtend.core.actions.undo import revert

        undone = self._journal.stacks()[1]
        if not undone:
            raise MemtendError("There is nothing to redo.")
        self._journal.require_whole_after(undone[-1].id)
        return revert(self.view, undone[-1], self.changes_of(undone[-1]), "redo")

    def log(self) -> list[Operation]:
        """Newest first."""
        return self._journal.operations()[::-1]

    def changes_of(self, operation: Operation) -> tuple[Change, ...]:
        return self._journal.changes(operation)

    def register(self) -> None:
        """Note the store's place in our state, as its first write would."""
        with self._journal.locked():
            pass

    def workspace(self) -> workspace.SavedWorkspace:
        """Where one browser keeps its state against an abnormal end."""
        return workspace.SavedWorkspace(self._journal)

    @cached_property
    def history(self) -> "History":
        """Snapshots, what others have changed, and what the review remembers."""
        from memtend.core.storage.history import History

        return History(
            self._journal, self._catalog, self.clock, self._recover, lambda: self._instructions
        )

    @cached_property
    def _index(self) -> "Index":
        from memtend.core.search.index import Index

        return Index(self._catalog, self.layout, self._cache, self.dirs)

    @cached_property
    def _semantic(self) -> "SemanticSearch":
        from memtend.core.search.semantic import SemanticSearch

        return SemanticSearch(self._catalog, self.layout, self._cache, self.dirs.cache / "models")

    def _recover(self) -> None:
        """With the lock held: finish whatever was left unfinished."""
        from memtend.core.storage import transaction

        try:
            self.notices += transaction.recover(self._journal)
            if scrub.is_due(self._journal):
                scrub.finish(self._journal, self._scrub_caches)
        except OSError as error:
            message = f"Clean-up is still pending: {error.filename}: {cause(error)}."
            raise Unfinished(message, "It is tried again whenever the store is opened.") from None

    def _scrub_caches(self) -> None:
        from memtend.core.search import vectors

        self.refresh()
        self.history.forget_files_that_have_gone()
        self._catalog.scrub()
        self.results.erase()
        self._index.scrub()
        vectors.scrub(self._catalog, self._cache)
        # Caches made for another layout, or by another version, cannot be read, and go whole.
        for folder in [*self._cache.parent.glob("*"), *self._cache.glob("index-*")]:
            if folder not in (self._cache, self._index.folder):
                shutil.rmtree(folder)
