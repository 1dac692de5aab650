"""Cursor, by its documentation. It keeps no memory in files."""

from functools import partial
from pathlib import Path

from memtend.core.agents.agent import Agent, Rules
from memtend.core.errors import MemtendError
from memtend.core.loading import folders
from memtend.core.loading.globs import globs_in
from memtend.core.loading.listing import FileToList, Listing
from memtend.core.loading.loaded import RuleScope
from memtend.core.text.document import Document

_RULES = ".cursor/rules"
_OWN = (_RULES, ".cursorrules")


def _list_files(listing: Listing, folder: Path, home: Path) -> None:
    for source in listing.places(folder, home, [".cursorrules", "AGENTS.md"]):
        listing.load(source)
    for rules in listing.places(folder, home, [_RULES]):
        for source in listing.files_under(rules):
            if source.path.suffix == ".mdc":
                if doc := listing.read(source):
                    text = "\n".join(doc.lines[doc.front.end :])
                    listing.add(_with_its_time(source, doc), doc, text)
            elif source.path.suffix == ".md":
                listing.skip(source, "Cursor reads only .mdc files there.")


def _with_its_time(source: FileToList, doc: Document) -> FileToList:
    if doc.field("alwaysApply").lower() == "true":
        return source
    if globs := globs_in(doc.value("globs")):
        return source.for_files(globs)
    if doc.field("description"):
        return source._replace(when="later", reason="When it finds the description relevant.")
    return source._replace(when="later", reason=f"When you mention @{source.path.stem}.")


def _rule_candidates(scope: RuleScope, folder: Path, home: Path) -> list[Path]:
    if scope == "user":
        raise MemtendError("Cursor keeps your own rules in its settings.", "Use --scope project.")
    top = folders.boundary_of(folder, home)
    return [top / "AGENTS.md", top / ".cursorrules"]


AGENT = Agent(
    "cursor",
    "Cursor",
    rules=lambda: Rules(_list_files, _rule_candidates, partial(folders.project_has, _OWN)),
    instruction_files=(".cursorrules", f"{_RULES}/**"),
)
