"""Telling the subject of a purge from others of that name, and finding the subject's nicknames."""

from collections.abc import Iterator, Mapping, Sequence

from memtend.core.purge.mentions import Mention
from memtend.core.purge.subject import Subject
from memtend.core.text.card import Card
from memtend.core.text.document import Document
from memtend.core.text.names import fold, stem, words
from memtend.core.view import View

_SHARED_START = 3  # Letters that a nickname has in common with the name.


def set_namesakes_apart(
    view: View, subject: Subject, docs: Mapping[str, Document], own: set[str], found: list[Mention]
) -> list[Mention]:
    """Mark the matches that stand in a namesake's entry, or on a line that names or links to it."""
    namesakes = {
        path: doc.title
        for path, doc in docs.items()
        if path not in own and path in view.cards and _is_namesake(doc, subject)
    }
    if not namesakes:
        return found
    # With an entry of the subject's own, a bare “Tom” in Tom Reyes's entry is not the subject.
    is_bare = bool(own) and all(len(name.words) == 1 for name in subject.names)

    def judged(mention: Mention) -> Mention:
        meant = list(_entries_meant(view, docs.get(mention.path), mention, namesakes, own))
        if len(meant) != 1 or meant[0] in own or (mention.certain and not is_bare):
            return mention
        if mention.certain:
            if mention.path != meant[0]:
                return mention
            mention = mention._replace(form="part", fate="keep")
        return mention._replace(namesake=namesakes[meant[0]])

    return [judged(mention) for mention in found]


def nicknames_of(card: Card) -> list[str]:
    """An entry's aliases, and those of its keywords that begin as its name does."""
    parts = words(card.title)
    starts = {part[:_SHARED_START] for part in parts}
    tags = (tag for tag in card.tags if tag.istitle() and fold(tag)[:_SHARED_START] in starts)
    known = (parts, words(stem(card.path)))
    names = (name for name in (*card.names, *tags) if words(name) not in known)
    return [name for name in dict.fromkeys(names) if not set(words(name)) <= set(parts)]


def _is_namesake(doc: Document, subject: Subject) -> bool:
    """Whether it is titled like a person who shares a part of the name, but not all."""
    forms = {match.form for match in subject.find(doc.title)}
    is_name = 1 < len(doc.title.split()) <= 4 and doc.title.istitle()
    return is_name and bool(forms) and forms <= {"part", "longer", "word"}


def _entries_meant(
    view: View, doc: Document | None, mention: Mention, namesakes: Mapping[str, str], own: set[str]
) -> Iterator[str]:
    links: Sequence[str | None] = []
    if doc and mention.line and doc.path in view.cards:
        links = [path for link, path in view.links(doc) if link.row + 1 == mention.line]
    yield from own.intersection(filter(None, links))
    for path, title in namesakes.items():
        if path == mention.path or path in links or fold(title) in fold(mention.text):
            yield path
