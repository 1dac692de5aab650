"""The files of a tiered store: their names, and how each starts."""

from memtend.core.text.document import Document
from memtend.core.view import View

HOT, DECISIONS, LOOPS, GLOSSARY = "hot-cache.md", "decisions.md", "open-loops.md", "glossary.md"
WIKI = "wiki"
# The title, description and type of each file that every store has.
STANDARD_FILES = {
    DECISIONS: ("Decisions", "What was decided, and who approved it", "decision"),
    LOOPS: ("Open loops", "Questions and tasks that are still open", "open-loops"),
    GLOSSARY: ("Glossary", "The project's own terms", "glossary"),
}


def is_topic(view: View, path: str) -> bool:
    """A WARM file, other than the wiki's and the logs, which have forms of their own."""
    logs = ("wiki/", "privacy/", "audits/gdpr-purges.md")
    warm = view.layout.tier(path) == "WARM" and not view.layout.is_index(path)
    return warm and not path.startswith(logs)


def default_folder(kind: str) -> str:
    return "entities" if kind.startswith("entity") else "research"


def type_in(place: str) -> str:
    """The type that a folder, or the path of a file, suggests."""
    if place in STANDARD_FILES:
        return STANDARD_FILES[place][2]
    return "entity" if place.partition("/")[0] == "entities" else "reference"


def blank(title: str, description: str, kind: str) -> str:
    return f"---\nname: {title}\ndescription: {description}\ntype: {kind}\n---\n\n# {title}\n"


def open_or_start(view: View, path: str, text: str = "") -> Document:
    """Open a file. If it is missing, start it with `text`, or as a new store has it."""
    if view.exists(path):
        return view.document(path)
    return view.layout.document(path, (text or view.layout.starter(view)[path]).encode())
