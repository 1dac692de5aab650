"""The shape of a node: its three keys and its sections."""

from datetime import date

from memtend.core.text import edits
from memtend.core.text.diff import Hunk
from memtend.core.text.document import Document, Section
from memtend.core.text.frontmatter import as_list
from memtend.core.text.names import stem, words
from memtend.core.text.yaml_edit import Bare

KEYS = ("node", "scope", "updated")
SECTIONS = ("facts", "invariants", "gotchas", "pointers", "status")


def scopes(doc: Document) -> list[str]:
    return as_list(doc.value("scope"))


def with_keys(doc: Document, today: date) -> Document:
    """Return the node with `node` set to its file's name, and any missing key added."""
    if doc.field("node") != stem(doc.path):
        doc = edits.set_field(doc, "node", stem(doc.path))
    for key, value in (("scope", "."), ("updated", Bare(f"{today:%Y-%m}"))):
        doc = doc if doc.field(key) else edits.set_field(doc, key, value)
    return doc


def kind_of(section: Section) -> str:
    """Its heading's first word: `Invariants (since the rewrite)` is still Invariants."""
    return "".join(words(section.title)[:1])


def known_sections(doc: Document) -> list[Section]:
    return [s for s in doc.sections if s.level == 2 and kind_of(s) in SECTIONS]


def in_order(doc: Document) -> Document:
    """The known sections sorted among their own places. All else stays where it is."""
    places = known_sections(doc)
    wanted = sorted(places, key=lambda section: SECTIONS.index(kind_of(section)))

    def span(section: Section) -> tuple[int, int]:
        return section.start, edits.content_end(doc, section.end)

    return doc.edited(
        Hunk(*span(place), tuple(doc.lines[slice(*span(section))]))
        for place, section in zip(places, wanted, strict=True)
        if place != section
    )
