"""GitHub Copilot, by its documentation. Its memory in VS Code is `plain` markdown."""

from functools import partial
from pathlib import Path

from memtend.core.agents.agent import Agent, Rules
from memtend.core.loading import folders
from memtend.core.loading.globs import globs_in
from memtend.core.loading.listing import FileToList, Listing
from memtend.core.loading.loaded import RuleScope

_MAIN, _RULES = "copilot-instructions.md", "instructions"
_OWN = (f".github/{_MAIN}", f".github/{_RULES}")


def _list_files(listing: Listing, folder: Path, home: Path) -> None:
    sources = [FileToList(p, "user") for p in folders.existing(home / ".copilot", [_MAIN, _RULES])]
    for source in (*sources, *listing.places(folder, home, [*_OWN, "AGENTS.md"])):
        if source.path.name != _RULES:
            listing.load(source)
            continue
        for rule in listing.files_under(source):
            if rule.path.name.endswith(".instructions.md"):
                _list_rule(listing, rule)
            elif rule.path.suffix == ".md":
                listing.skip(rule, "Its name does not end in .instructions.md.")


def _list_rule(listing: Listing, source: FileToList) -> None:
    doc = listing.read(source)
    if doc is None:
        return
    globs = globs_in(doc.value("applyTo"))
    if not globs:
        source = source._replace(when="later", reason="When it is attached: it has no applyTo.")
    elif "**" not in globs:
        source = source.for_files(globs)
    listing.add(source, doc, "\n".join(doc.lines[doc.front.end :]))


def _rule_candidates(scope: RuleScope, folder: Path, home: Path) -> list[Path]:
    if scope == "user":
        return [home / ".copilot" / _MAIN]
    return [folders.boundary_of(folder, home) / ".github" / _MAIN]


AGENT = Agent(
    "copilot",
    "Copilot",
    rules=lambda: Rules(_list_files, _rule_candidates, partial(folders.project_has, _OWN)),
    instruction_files=(_MAIN, "*.instructions.md"),
)
