"""Copying a store, a folder or all that is known about a subject to a place outside the store."""

import base64
import json
import os
from pathlib import Path
from typing import Any

from memtend.core.draft import Draft
from memtend.core.errors import MemtendError, NameTaken, NotFound
from memtend.core.plan import Plan
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.storage.spelling import real_path
from memtend.core.text.carrying import as_one_fact, context_of
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import standalone
from memtend.core.text.names import counted, is_markdown, is_within
from memtend.core.text.statements import statement_of
from memtend.core.transfer.modes import read_files, with_modes
from memtend.core.view import View

FORMATS = ("markdown", "json")
JSON_VERSION = 1


def export(view: View, to: str, *, folder: str = "", subject: str = "", format: str = "") -> Plan:
    """The format is JSON if it is not given and `to` ends in .json."""
    as_json = format == "json" or (not format and to.lower().endswith(".json"))
    target, draft, folder = _target(view, to, as_json), Draft(view), folder.strip("/")
    paths = [path for path in view.files() if is_within(path, folder)]
    notes: list[str] = []
    files = _about(view, subject, paths, notes) if subject else read_files(view, paths, notes)
    if not files:
        raise NotFound("There is nothing of that to export.")
    if as_json:
        draft.write_outside(target, _json(view, files, folder, subject))
    else:
        for path, data in files.items():
            draft.write_outside(target / path, data)
    draft.warnings = [  # One line for the place, and not one for each file.
        f"The copy goes to {target}, outside the store.",
        "Any secrets are included, as plain text, and a purge will not reach the copy.",
        *notes,
    ]
    plan = draft.plan(f"Export {counted(len(files), 'file')} to {target}", bookkeeping=False)
    everything = [view.root / path for path in paths]  # What a JSON file or an excerpt is made of.
    originals = {str(target / p): [view.root / p] if p in paths else everything for p in files}
    return with_modes(plan, {str(target): everything, **originals})._replace(
        preview=True, copies=True
    )


def _target(view: View, to: str, as_json: bool) -> Path:
    given = os.path.expanduser(to.strip())
    if not given or "\0" in given:
        raise MemtendError("Give a path to export to.")
    target = real_path(given)
    if target.is_relative_to(view.root):
        raise MemtendError(f"{target} is inside the store.", "Give a path outside it.")
    if os.path.lexists(given) and (as_json or not target.is_dir() or any(target.iterdir())):
        raise NameTaken(f"{target} already exists.", "An export overwrites nothing.")
    return target


def _about(view: View, name: str, paths: list[str], notes: list[str]) -> dict[str, bytes]:
    """The subject's own files whole, and from each other file only what mentions them."""
    found, wanted = survey(view, Subject(name), within=paths), set(paths)
    sure = [one for one in found.mentions if one.certain and one.path in wanted]
    files = read_files(view, [one.path for one in sure if one.kind in ("file", "name")], notes)
    rows: dict[str, list[int]] = {}
    for one in sure:
        if one.line and one.path not in files:
            rows.setdefault(one.path, []).append(one.line - 1)
    lines = ["# Mentions"]
    for path, some in rows.items():
        lines += ["", f"## {path}", *_excerpt(view.layout.document(path, found.seen[path]), some)]
    if rows:
        file_name = "mentions.md"
        while file_name in files:
            file_name = f"_{file_name}"
        files[file_name] = "\n".join([*lines, ""]).encode(errors="replace")
    if guesses := found.total(certain=False):
        notes.append(f"Left out: {counted(guesses, 'possible match', 'possible matches')}.")
    notes += [note for note in found.beyond_reach if note.startswith("Not searched")]
    return files


def _excerpt(doc: Document, rows: list[int]) -> list[str]:
    """The whole of each fact that has one of these lines."""
    parts = {}
    for row in rows:
        fact = next((f for f in doc.facts if f.block.start <= row < f.block.end), None)
        if fact and is_markdown(doc.path):
            lines = standalone(doc, fact, doc.lines_of(fact.block))
            parts[fact.block.start] = as_one_fact(lines, context_of(doc, statement_of(doc, fact)))
        else:
            parts[row] = [f"- {doc.lines[row].strip().lstrip('#- ')}"]
    return [line for part in parts.values() for line in part]


def _json(view: View, files: dict[str, bytes], folder: str, subject: str) -> bytes:
    document = {
        "version": JSON_VERSION,
        "exported": str(view.today),
        "layout": view.layout.name,
        "folder": folder or None,
        "subject": subject or None,
        "files": [_file(view.layout.document(path, data)) for path, data in files.items()],
    }
    text = json.dumps(document, ensure_ascii=False, indent=1)
    return f"{text}\n".encode(errors="backslashreplace")


def _file(doc: Document) -> dict[str, Any]:
    if not is_markdown(doc.path) and "\0" in doc.text:
        return {"path": doc.path, "base64": base64.b64encode(doc.data).decode()}
    if not is_markdown(doc.path):
        return {"path": doc.path, "text": doc.text}
    names = ("line", "date", "source", "text", "state")
    facts = [{name: getattr(fact, name) for name in names} for fact in doc.facts]
    return {
        "path": doc.path,
        "text": doc.text,
        "title": doc.title,
        "frontmatter": doc.front.fields,
        "facts": facts,
    }
