"""What a search has found, from large to small: entries, their hangers-on, and mentions."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from memtend.core.search.passages import SearchPassage, passages, source_of
from memtend.core.search.query import Query, parse
from memtend.core.text import names
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.statements import statement_of
from memtend.core.view import View


class SearchedSubject:
    """`hits` has the line of each file that the search found."""

    def __init__(self, view: View, query: str, hits: Mapping[str, int | None]) -> None:
        self._view, self._query, self._hits = view, parse(query, typing=True), hits
        self._loaded = view.layout.always_loaded(view)

    @cached_property
    def entries(self) -> list[str]:
        """Those that bear its name; and those that only a title, a field or a filter matches."""
        paths = [path for path in self._hits if self._can_close(path)]
        named = list(filter(self._bears_name, paths))
        docs = self._view.documents(path for path in paths if path not in named)
        others = [doc for doc in docs if not self._facts_in(doc)]
        return [*named, *(doc.path for doc in others if not named or self._is_all_in(doc.text))]

    def where_found(self, path: str) -> list[str]:
        """Say so if an entry was found by a field, which its page would not show."""
        line = self._hits.get(path) or 0
        fields = (one for doc in self._view.documents([path]) for one in doc.fields)
        return [
            f"Found in its field “{name}”." for name, _, start, end in fields if start < line <= end
        ]

    def hangers_on(self) -> list[str]:
        """The entries whose links, in and out, are all with those."""
        own = set(self.entries)
        near = {other for path in own for other in self._neighbours(path)} - own
        return sorted(p for p in near if self._can_close(p) and self._neighbours(p) <= own)

    def mentions(self) -> Iterator[tuple[Document, list[Fact]]]:
        """The other files, each with its facts that match. An index row follows its entry."""
        own = set(self.entries)
        is_named = any(map(self._bears_name, own))
        for doc in self._view.documents(path for path in self._hits if path not in own):
            facts = [f for f in self._facts_in(doc) if statement_of(doc, f).kind != "index row"]
            if is_named:  # Then a line with only some of its words is about something else.
                facts = [fact for fact in facts if self._is_all_in(fact.text)]
            if facts:
                yield doc, facts

    def _bears_name(self, path: str) -> bool:
        return self._is_all_in(f"{self._view.cards[path].title} {names.stem(path)}")

    def _can_close(self, path: str) -> bool:
        card = self._view.card(path)
        return (
            path in self._view.cards and bool(card and card.is_entry) and path not in self._loaded
        )

    def _neighbours(self, path: str) -> set[str]:
        view = self._view
        out = (target for doc in view.documents([path]) for _, target in view.links(doc) if target)
        cards = map(view.card, {*out, *view.backlinks(path)} - {path})
        return {card.path for card in cards if card and card.role == "entry"}

    def _is_all_in(self, text: str) -> bool:
        return 0 < len(self._query.words) == self._query.count_words_in(text)

    def _facts_in(self, doc: Document) -> list[Fact]:
        held = [(one, _words_held(self._query, doc, one)) for one in passages(doc) if one.fact]
        most = max((count for _, count in held), default=0)
        line = self._hits.get(doc.path) or 0  # It may rest on a synonym, or a mended spelling.
        found = (p.fact for p, count in held if 0 < count == most or p.start < line <= p.end)
        return list({fact.line: fact for fact in found if fact}.values())


def _words_held(query: Query, doc: Document, passage: SearchPassage) -> int:
    """How many of the query's words a passage has; none if it fails a phrase or a `source:`."""
    if query.sources and source_of(doc, passage) not in query.sources:
        return 0
    if not query.words:
        return bool(query.sources)
    if query.phrases_in(passage.text) != set(query.phrases):
        return 0
    return query.count_words_in(passage.text)
