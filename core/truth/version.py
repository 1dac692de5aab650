"""`version`: a line gives a version of a tool or dependency, and the project now pins another."""

import re
from collections.abc import Iterator

from memtend.core.finding import Finding
from memtend.core.language.word_lists import ORDINARY_WORDS
from memtend.core.project.pins import Pin, read_pins, tool_key
from memtend.core.text.document import Document
from memtend.core.text.statements import Statement
from memtend.core.text.status_words import tells_of_past
from memtend.core.truth.current import current_statements, parts_of
from memtend.core.truth.doubts import Fix, doubt, shown_lines
from memtend.core.truth.inquiry import Inquiry

_NAMED_VERSION = re.compile(
    r"(?<![\w./@-])(?P<name>@?[A-Za-z][\w./-]*+(?: CSS)?)[`*]*"
    r"(?P<gap>@|==|:?[`*]* (?:version |\| )?[`*(]*)"
    r"(?P<v>[v^~]?)(?P<version>\d+(?:\.\d+){0,3})(?![\w%/:-]|[.,]\d)"
)
# A limit, a change or a comparison, which says nothing of today's version.
_NOT_TODAYS = re.compile(
    r"(?i)[≥≤<>→]|\d[`*]*\+|\b(?:from|since|until|before|after|least|minimum"
    r"|or (?:later|newer|higher|above)|vs|upgrad\w+|downgrad\w+|migrat\w+|bump\w*|introduc\w+"
    r"|added|unlike|if|when|will|not|never|avoid|fails?|breaks?|broke|bug|tested|verified)\b"
)
_COUNTED_THINGS = re.compile(r" [a-z]+s\b")
_RUNTIMES = ("node", "react", "rust", "express", "jest")  # Everyday words too, but for the capital.


def version_findings(inquiry: Inquiry) -> Iterator[Finding]:
    pins = read_pins(inquiry.tree) if inquiry.tree else {}
    for doc in inquiry.documents if pins else ():
        if any(_differences(doc.text, pins)):
            for statement in current_statements(inquiry.view, doc):
                yield from _in_statement(inquiry, doc, statement, pins)


def _in_statement(
    inquiry: Inquiry, doc: Document, statement: Statement, pins: dict[str, list[Pin]]
) -> Iterator[Finding]:
    assert inquiry.tree is not None
    if statement.parent and tells_of_past(statement.parent.text):
        return
    for ref in parts_of(doc, statement) if any(_differences(statement.text, pins)) else ():
        part = ref.words
        for found, pin in _differences(part, pins):
            if tells_of_past(part) or _NOT_TODAYS.search(part) or _names_both(part, pin):
                break
            name, said, pinned = found["name"], found["version"], pin.sign.lstrip("=") + pin.version
            # As fully as the line gave it, where the pin has that much.
            new = ".".join(pin.version.split(".")[: said.count(".") + 1])
            text = part[: found.start("version")] + new + part[found.end("version") :]
            data = inquiry.tree.read(pin.path) or b""
            sentence = f"{pin.path}:{pin.line} gives {name} {pinned}."
            rows = range(pin.line - 1, pin.line)
            why = shown_lines(sentence, pin.path, data.decode("utf-8-sig", "replace"), rows)
            yield doubt(
                inquiry.view,
                "version",
                ref,
                f"It says {name} {said}, and the project has {pinned}",
                (why,),
                f"{name} {pinned}",
                Fix(f"change it to {new}", text, is_sure=False),
            )
            return


def _differences(text: str, pins: dict[str, list[Pin]]) -> Iterator[tuple[re.Match[str], Pin]]:
    """Yield each version in a text that no pin of its name allows, with the nearest pin."""
    for found in _NAMED_VERSION.finditer(text):
        known = pins.get(tool_key(found["name"].replace(" CSS", "css")), [])
        known = [pin for pin in known if pin.is_exact] or known  # A range is the wider net.
        if known and _is_version(found) and not any(pin.allows(found["version"]) for pin in known):
            yield found, min(known, key=lambda pin: (pin.path.count("/"), pin.path))


def _is_version(found: re.Match[str]) -> bool:
    """A bare number after a word may count something, as in “next 3 steps”."""
    if "." in found["version"] or found["v"] or found["gap"] in ("@", "=="):
        return True
    name = found["name"]
    is_everyday = name.lower() in ORDINARY_WORDS | {"go"} and name.lower() not in _RUNTIMES
    if name.islower() or is_everyday or found["gap"].strip("`* "):
        return False
    return not _COUNTED_THINGS.match(found.string, found.end())


def _names_both(text: str, pin: Pin) -> bool:
    return "." in pin.version and pin.version in text
