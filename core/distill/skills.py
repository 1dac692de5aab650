"""The skills of the project that a store sits in, and which of them covers a text."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from memtend.core.errors import MemtendError, Unreadable
from memtend.core.language.analyzer import content_terms
from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.files import SKILL_FOLDERS
from memtend.core.layouts.project_folder import checkout_of
from memtend.core.storage.spelling import real_path
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import same_name
from memtend.core.view import View

_LINKED_FOLDER = ".agents/linked-skills"
_BANNER = re.compile(r"(?<!`)AUTO-GENERATED")
_COMMON = content_terms("use not no never always before after only one facts gotchas rules task")
NO_PROJECT = "This store is not in a project, so there are no skills to distil into."
WHEN_NEW = "Make a new one only for a new subsystem or technology, or an activity that recurs."


class Skill(NamedTuple):
    name: str
    file: Path
    doc: Document | None = None  # None if it is yet to be made, or cannot be read.
    closed: str = ""  # Why we may not write to it.


class Cover(NamedTuple):
    """How well a skill covers a text, with its rule on the same subject if it has one."""

    skill: Skill
    score: int
    rule: Fact | None


def require_project(layout: Layout, user: Path) -> Path:
    if project := checkout_of(layout, user):
        return project
    raise MemtendError(NO_PROJECT, "A project is a folder with .git, .agents or .claude in it.")


def skills_of(view: View, project: Path) -> list[Skill]:
    found: dict[str, Skill] = {}
    for folder in (_LINKED_FOLDER, *view.layout.skill_folders()):
        place = project / folder
        if not (os.access(place, os.R_OK) and place.is_dir()):
            continue
        for name in sorted(os.listdir(place)):
            if (place / name).is_dir() or (place / name).is_symlink():
                found.setdefault(name, _read_skill(view, project, place / name / "SKILL.md"))
    return list(found.values())


def skill_named(view: View, project: Path, name: str) -> Skill:
    """The skill to write to, which may be a new one."""
    known = (s for s in skills_of(view, project) if any(same_name(name, n) for n in _names(s)))
    skill = min(known, key=lambda skill: not skill.closed, default=None)
    if skill is None:
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) or len(name) > 64:
            hint = "Use up to 64 small letters, digits and hyphens, as in glaze-tests."
            raise MemtendError(f"“{name}” cannot be a skill's name.", hint)
        skill = _read_skill(view, project, _skills_folder(view, project) / name / "SKILL.md")
    if skill.closed:
        hint = "Use a skill of the project's own, named for the activity: a namesake would hide it."
        raise MemtendError(f"The skill {skill.name} {skill.closed}.", hint)
    return skill


def covers(view: View, project: Path, text: str) -> list[Cover]:
    """Every skill, the likeliest first. A score of 0 means that it does not cover the text."""
    wanted = topics(text)
    found = []
    for skill in skills_of(view, project):
        doc = skill.doc
        scope = 3 * len(wanted & topics(skill.name))
        if doc:
            scope += len(wanted & topics(doc.field("description")))
        shared = [(len(wanted & topics(rule.text)), rule) for rule in rules_in(skill)]
        most, rule = max(shared, key=lambda pair: pair[0], default=(0, None))
        close = rule and most >= max(2, min(len(wanted), len(topics(rule.text))) * 0.4)
        score = scope + most if close else scope
        found.append(Cover(skill, score if score > 1 else 0, rule if close else None))
    return sorted(found, key=lambda cover: -cover.score)


def rules_in(skill: Skill) -> list[Fact]:
    facts = skill.doc.facts if skill.doc else []
    return [fact for fact in facts if fact.block.kind in ("item", "paragraph")]


def topics(text: str) -> set[str]:
    """The stems that say what a text is about."""
    return {term for term in content_terms(text) if len(term) > 1} - _COMMON


def _names(skill: Skill) -> list[str]:
    return [skill.name, skill.doc.field("name")] if skill.doc else [skill.name]


def _skills_folder(view: View, project: Path) -> Path:
    """Where the project keeps its skills, or else where it keeps its agent's other files."""
    places = [project / folder for folder in view.layout.skill_folders()]
    used = [p for p in places if p.is_dir()] or [p for p in places if p.parent.is_dir()]
    return (used or places)[0]


def _read_skill(view: View, project: Path, file: Path) -> Skill:
    name, real = file.parent.name, real_path(file)
    own = any(real.is_relative_to(project / folder) for folder in SKILL_FOLDERS)
    closed = "" if own else "is linked from elsewhere"
    file = real if own else file
    try:
        data = view.read(place_of(view, file))
    except Unreadable:
        return Skill(name, file, None, closed or "cannot be read")
    doc = None if data is None else Document(str(file), data)
    if doc and _BANNER.search("\n".join(doc.lines[: doc.front.end + 12])):
        closed = closed or "is an AUTO-GENERATED copy"
    return Skill(name, file, doc, closed)


def place_of(view: View, file: Path) -> str:
    """A file's path in a Plan: from the root if it lies in the store, and else absolute."""
    return file.relative_to(view.root).as_posix() if file.is_relative_to(view.root) else str(file)
