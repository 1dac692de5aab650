"""The Session: one command's store and common options, and the one path that all writes take."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import click

from memtend.cli import output
from memtend.cli.output import say, warn
from memtend.cli.store_lookup import find_store
from memtend.core.broker import Broker
from memtend.core.discovery import project_without_memory
from memtend.core.errors import MemtendError, NotFound
from memtend.core.layouts.no_memory import NoMemory
from memtend.core.plan import Plan
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.home_paths import current_folder
from memtend.core.text.document import Document
from memtend.core.view import View
from memtend.tui.masking import mask_secrets, quoted_files, versions_of
from memtend.tui.safe import escape_controls


class Declined(MemtendError):
    code = "not-confirmed"


class Extra(NamedTuple):
    """What a write reports besides its changes: as JSON fields, and as lines."""

    fields: Mapping[str, object] = {}
    lines: Sequence[str] = ()


@dataclass
class Session:
    store: str | None
    layout: str | None
    as_json: bool
    dry_run: bool = False
    yes: bool = False
    override: bool = False
    assume_store: bool = True
    prefer_project: bool = False
    wants_instructions: bool = True  # A project that has no memory has them in any case.
    _warned: set[str] = field(default_factory=set)

    @cached_property
    def broker(self) -> Broker:
        broker = self._open()
        if self.wants_instructions or broker.layout.name == NoMemory.name:
            broker.include_instructions()
        settings = broker.layout.settings(broker.view)
        problems = [f"{settings.file}:{one.line}: {one.message}" for one in settings.problems]
        self._warn([*broker.notices, *problems])
        return broker

    def _open(self) -> Broker:
        try:
            root = find_store(
                self.store, warn, assume=self.assume_store, prefer_project=self.prefer_project
            )
        except NotFound:
            may_go_without = self.assume_store and self.store is None
            dirs = AppDirs.from_environment()
            if not (may_go_without and (project := project_without_memory(current_folder(), dirs))):
                raise
            warn("This project has no memory, so only its instruction files are used.")
            return Broker.open(project.root, project.layout)
        return Broker.open(root, self.layout)

    @property
    def view(self) -> View:
        return self.broker.view

    def close(self) -> None:
        if "broker" in self.__dict__:
            self._warn(self.broker.notices)
            self.broker.close()

    def update_index(self, semantic: bool | None = None) -> None:
        with output.progress_bar("Indexing") as progress:
            self.broker.update_index(progress, semantic=False)
        if self.broker.is_semantic(semantic):
            with output.progress_bar("Embedding") as progress:
                self.broker.update_index(progress, semantic=True)

    def answer(self, document: object, lines: Iterable[str], *, empty: str = "") -> None:
        """Print a result. `empty` is said, on stderr, in place of no lines at all."""
        if self.as_json:
            output.say_json(document, self._read)
            return
        sources = self._with_secrets(quoted_files(document))
        for line in lines:
            say(mask_secrets(line, *sources))
            empty = ""
        if empty:
            warn(empty)

    def write(
        self,
        plan: Plan,
        *,
        ask: bool = False,
        preview: Sequence[str] | None = None,
        extra: Callable[[View], Extra] = lambda after: Extra(),
    ) -> None:
        """Preview, ask, apply and print.

        Whoever is asked sees `preview`, or else the diff. `extra` is given the store as it is
        afterwards, or on a dry run as it would be.
        """
        plan = plan._replace(overrides=self.override)
        self.broker.check_guard(plan)
        self._warn(plan.warnings)
        if self.dry_run:
            self._report(plan, extra(self.view.after(plan)))
            return
        if (ask or plan.needs_consent) and not self.yes:
            _ask(plan, preview)
        try:
            if plan.kind != "purge":
                self.broker.history.snapshot_daily()
        except MemtendError as error:
            self._warn([str(error)])
        applied = self.broker.apply(plan)
        from memtend.core.guard import removed_secrets

        self._warn(applied.warnings)
        if applied.kind != "purge" and removed_secrets(applied.changes):
            offer = "`memtend purge --removed-secrets` erases it for good."
            self._warn([f"A secret was removed, and memtend's history still holds it. {offer}"])
        self._report(applied, extra(self.view))

    def _report(self, plan: Plan, extra: Extra) -> None:
        # What gave a secret away may have gone with this change.
        versions = (doc for change in plan.changes for doc in versions_of(change))
        sources = [doc for doc in versions if doc.secrets] if any(extra) else []
        if self.as_json:
            changes = list(
                map(output.diff_json if self.dry_run else output.change_json, plan.changes)
            )
            document = {"summary": plan.summary, "changes": changes, **extra.fields}
            output.say_json(document, self._read, *sources)
            return
        say(plan.summary if plan.changes or plan.kind != "do" else "No file needs to change.")
        if self.dry_run:
            output.say_diffs(plan.changes)
        listed = [] if self.dry_run else [f"  {output.change_line(c)}" for c in plan.changes]
        sources += self._with_secrets(quoted_files(dict(extra.fields)))
        for line in (*listed, *extra.lines):
            say(mask_secrets(line, *sources))
        if self.dry_run:
            warn("This was a dry run. Nothing was changed.")

    def _read(self, path: str) -> Document | None:
        """A file of the store, if the command has opened one."""
        return self.view.optional_document(path) if "broker" in vars(self) else None

    def _with_secrets(self, paths: Iterable[str]) -> list[Document]:
        return [doc for doc in map(self._read, set(paths)) if doc and doc.secrets]

    def _warn(self, messages: Iterable[str]) -> None:
        for message in messages:
            if message not in self._warned:
                self._warned.add(message)
                warn(f"warning: {message}")


def _ask(plan: Plan, preview: Sequence[str] | None) -> None:
    if sys.stdin and sys.stdin.isatty():
        output.say_diffs(plan.changes if preview is None else (), err=True)
    confirm(plan.summary, preview or (), plan.loss if plan.kind == "purge" else None)


def confirm(what: str, preview: Sequence[str], loss: str | None = None) -> None:
    """Ask on stderr, so that the person sees it wherever stdout goes. A `loss` is for good."""
    if not (sys.stdin and sys.stdin.isatty()):
        raise Declined(
            f"“{what}” needs your consent, and there is no terminal to ask on.",
            "See the change with --dry-run, and make it with --yes.",
        )
    for line in preview:
        warn(line)
    how = "[y/N]" if loss is None else f"{loss} This cannot be undone. Type “purge” to go on:"
    click.echo(f"{escape_controls(what)}? {how} ", nl=False, err=True)
    try:
        reply = sys.stdin.readline()
    except KeyboardInterrupt:
        reply = ""
    if not reply:
        warn("")
    if reply.strip().lower() not in (("y", "yes") if loss is None else ("purge",)):
        raise Declined("Nothing was changed.")
