"""What Claude Code 2.1 loads."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from memtend.core.agents.agent import Rules
from memtend.core.agents.claude import limits, own_folder
from memtend.core.agents.claude.projects import memory_of, settings_files
from memtend.core.layouts.shared.agent_settings import as_strings, setting, settings_if_readable
from memtend.core.loading import folders, imports
from memtend.core.loading.globs import globs_in, matches_glob
from memtend.core.loading.listing import FileToList, Listing
from memtend.core.loading.loaded import RuleScope
from memtend.core.storage.home_paths import expand_home
from memtend.core.text.document import Document

MANAGED_FOLDER = Path(
    {
        "darwin": "/Library/Application Support/ClaudeCode",
        "win32": "C:/Program Files/ClaudeCode",
    }.get(sys.platform, "/etc/claude-code")
)
_SHARED, _LOCAL = ("CLAUDE.md", ".claude/CLAUDE.md"), "CLAUDE.local.md"
_AGENTS = ("AGENTS.md", ".claude/AGENTS.md")
_AGENTS_PLUGINS = ("cc-plugin-agents-md@builtin", "agents-md@builtin")  # Both names work.
_NO_FILES, _NO_MEMORY = "CLAUDE_CODE_DISABLE_CLAUDE_MDS", "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
_CLOSING = ".,;:!?)]"  # After a path, these are the sentence's.
_APPROVED = "hasClaudeMdExternalIncludesApproved"
_NEEDS_APPROVAL = "Claude Code loads it only if you approve external imports."
_MOST_HOPS = 4
# A code span, or else an import.
_IMPORT = re.compile(r"(?<!`)(`++).{1,999}?(?<!`)\1(?!`)|(?<![^\s*])@((?:\\ |[^\s*#`])+)", re.S)


def list_files(listing: Listing, folder: Path, home: Path) -> None:
    _Start(listing, folder, home).list_files()


def rule_candidates(scope: RuleScope, folder: Path, home: Path) -> list[Path]:
    if scope == "user":
        return [own_folder(home) / "CLAUDE.md", own_folder(home) / "rules/memtend.md"]
    start = _Start(Listing("claude", follow_outside=False), folder, home)
    levels = folders.folders_down(folders.boundary_of(folder, home), folder)
    # Where AGENTS.md is in use, a new CLAUDE.md would silence it.
    uses_agents = not start.reason_against_agents(start.levels) and any(
        folders.existing(level, _AGENTS)
        for level in (*start.levels, *start.listing.folders_below(folder, _AGENTS))
    )
    names = _AGENTS if uses_agents else _SHARED
    paths = [level / name for level in levels for name in names]
    paths.append(levels[0] / ".claude/rules/memtend.md")
    return [path for path in paths if not start.is_excluded(path)] or paths


class _Start:
    """One start of the agent in a folder."""

    def __init__(self, listing: Listing, folder: Path, home: Path) -> None:
        self.listing, self.folder, self.home = listing, folder, home
        self.own = own_folder(home)
        self.levels = folders.folders_down(Path(folder.anchor), folder)
        self.seen: set[str] = set()
        self.scoped_rules: list[tuple[FileToList, Document]] = []
        self.shadowed: list[tuple[FileToList, str]] = []
        user = listing.read_settings(self.own / "settings.json", "user")
        drop_ins = sorted(MANAGED_FOLDER.glob("managed-settings.d/[!.]*.json"))
        managed = [
            listing.read_settings(file, "managed")
            for file in (MANAGED_FOLDER / "managed-settings.json", *drop_ins)
        ]
        project = [
            listing.read_settings(file, "project")
            for file in reversed(settings_files(folder, home))
        ]
        self.layers = [user, *project, *managed]  # The last one wins.
        modes = (
            setting(layer, "pluginConfigs", plugin, "options", "instructionFiles")
            for layer in (*reversed(managed), user)
            for plugin in _AGENTS_PLUGINS
        )
        self.mode = next(filter(None, modes), None)
        self.excludes = [g for one in self.layers for g in as_strings(one.get("claudeMdExcludes"))]

    def list_files(self) -> None:
        for path in folders.existing(MANAGED_FOLDER, ["CLAUDE.md"]):
            self._load(FileToList(path, "managed"))
        for path in folders.existing(self.own, ["CLAUDE.md"]):
            self._load(FileToList(path, "user"))
        self._load_rules(FileToList(self.own / "rules", "user"))
        against_agents = self.reason_against_agents(self.levels)
        for level in self.levels:
            self._load_folder(FileToList(level, "project"), against_agents)
        self._load_memory()
        for level in self.listing.folders_below(self.folder, (*_SHARED, _LOCAL, *_AGENTS)):
            reason = f"When it reads a file in {level.relative_to(self.folder).as_posix()}/."
            source = FileToList(level, "project", None, "later", reason)
            self._load_folder(source, against_agents or self.reason_against_agents([level]))
        # These come last, since a file that they name may be loaded at start after all.
        for source, doc in self.scoped_rules:
            self._add(source, doc, (os.path.realpath(source.path),))
        for source, reason in self.shadowed:
            if os.path.realpath(source.path) not in self.seen:
                self.listing.skip(source, reason)

    def reason_against_agents(self, levels: list[Path]) -> str:
        """Say why AGENTS.md is not loaded, if it is not."""
        if self.mode == "claude-md-and-agents-md":
            return ""
        if self.mode in ("claude-md", "managed-only"):
            return f"The setting instructionFiles is {self.mode}."
        users = os.path.realpath(self.own)
        for level in reversed(levels):
            for path in folders.existing(level, (*_SHARED, _LOCAL)):
                if os.path.realpath(path.parent) != users:
                    return f"Shadowed by {os.path.relpath(path, self.folder)}."
        return ""

    def is_excluded(self, path: Path) -> bool:
        paths = {path, Path(os.path.realpath(path))}
        return any(matches_glob(one, glob) for one in paths for glob in self.excludes)

    def _load_folder(self, level: FileToList, against_agents: str) -> None:
        folder = level.path
        level = level._replace(boundary=folders.boundary_of(folder, self.home))
        for path in folders.existing(folder, _SHARED):
            self._load(level._replace(path=path))
        self._load_rules(level._replace(path=folder / ".claude/rules"))
        for path in folders.existing(folder, [_LOCAL]):
            self._load(level._replace(path=path))
        for path in folders.existing(folder, _AGENTS):
            if against_agents:
                self.shadowed.append((level._replace(path=path), against_agents))
            else:
                self._load(level._replace(path=path))

    def _load_rules(self, rules: FileToList) -> None:
        """Load the markdown files in a folder of rules, and in its subfolders."""
        real = os.path.realpath(rules.path)
        if real in self.seen or not os.path.isdir(real) or len(self.seen) > imports.MOST_FILES:
            return
        self.seen.add(real)
        if rules.is_outside and not self.listing.follow_outside:
            self.listing.read(self._with_approval(rules))
            return
        for entry in folders.entries_of(rules.path):
            source = rules._replace(path=Path(entry.path))
            if os.path.isdir(entry.path):
                self._load_rules(source)
            elif entry.name.endswith(".md"):
                self._load(self._with_approval(source), is_rule=True)

    def _with_approval(self, source: FileToList) -> FileToList:
        if not source.is_outside:
            return source
        if self.listing.follow_outside:
            return source.because(_NEEDS_APPROVAL)
        return source.never(_NEEDS_APPROVAL)

    def _load(self, source: FileToList, chain: tuple[str, ...] = (), is_rule: bool = False) -> None:
        """List a file and its imports. `chain` has the real paths of the files that led to it."""
        real = os.path.realpath(source.path)
        if real in chain:
            self.listing.add_unread(source.never(imports.CYCLE))
        elif real in self.seen:
            return
        elif _is_switched_on(_NO_FILES):
            self.listing.skip(source, f"{_NO_FILES} is set.")
        elif source.scope != "managed" and self.is_excluded(source.path):
            self.listing.skip(source, "Excluded by the setting claudeMdExcludes.")
        elif len(chain) > _MOST_HOPS:
            self.listing.skip(source, f"{source.reason} It is more than {_MOST_HOPS} hops deep.")
        else:
            self.seen.add(real)
            doc = self.listing.read(source, limits.LARGEST_FILE_BYTES)
            if doc and is_rule and (globs := globs_in(doc.front.fields.get("paths"))):
                self.scoped_rules.append((source.for_files(globs), doc))
            elif doc:
                self._add(source, doc, (*chain, real))

    def _add(self, source: FileToList, doc: Document, chain: tuple[str, ...]) -> None:
        if self.mode == "managed-only" and source.scope != "managed" and source.when == "always":
            self.listing.add(source.never("The setting instructionFiles is managed-only."), doc, "")
            return
        rows = limits.loaded_rows(doc)
        self.listing.add(source, doc, "\n".join(rows.values()))
        for written in dict.fromkeys(_find_imports(doc, rows)):
            target = imports.imported(source, expand_home(written, self.home))
            if not imports.is_meant_as_import(written, target):
                continue
            if len(self.listing.files) >= imports.MOST_FILES:
                self.listing.add_unread(target.never(imports.TOO_MANY))
                return
            if self._waits_for_approval(target):
                self.listing.skip(target, f"{target.reason} {_NEEDS_APPROVAL}")
            else:
                self._load(self._with_approval(target), chain)

    def _waits_for_approval(self, target: FileToList) -> bool:
        """Whether a project imports a file of its own that lies outside the folder of the start."""
        if target.boundary is None or target.is_outside or target.path.is_relative_to(self.folder):
            return False
        if not os.path.isfile(target.path) or os.path.realpath(target.path) in self.seen:
            return False
        state = (self.own if os.environ.get("CLAUDE_CONFIG_DIR") else self.home) / ".claude.json"
        projects = settings_if_readable(state).get("projects")
        places = (self.folder, target.boundary)
        return not any(setting(projects, str(place), _APPROVED) for place in places)

    def _load_memory(self) -> None:
        index = memory_of(self.folder, self.home) / "MEMORY.md"
        if not os.path.lexists(index):
            return
        source = FileToList(index, "memory")
        switches = [one["autoMemoryEnabled"] for one in self.layers if "autoMemoryEnabled" in one]
        is_forced = os.environ.get(_NO_MEMORY, "").lower() in ("0", "false", "no", "off")
        if variable := next(filter(_is_switched_on, (_NO_FILES, _NO_MEMORY)), None):
            self.listing.skip(source, f"{variable} is set.")
        elif switches and switches[-1] is False and not is_forced:
            self.listing.skip(source, "The setting autoMemoryEnabled is false.")
        elif doc := self.listing.read(source):
            gauge = limits.gauge_index(doc)
            if gauge.cut:
                source = source.because(f"It is over its limit, at {gauge}.")
            self.listing.add(source, doc, *limits.trim_index(doc))


def _is_switched_on(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "true", "yes", "on")


def _find_imports(doc: Document, rows: dict[int, str]) -> Iterator[str]:
    if "@" not in doc.text:
        return
    for block in doc.blocks:
        text = "\n".join(rows.get(row, "") for row in range(block.start, block.end))
        if block.kind != "code" and "@" in text:
            written = (found[2].rstrip(_CLOSING) for found in _IMPORT.finditer(text) if found[2])
            yield from (path.replace("\\ ", " ") for path in written if path)


RULES = Rules(list_files, rule_candidates)
