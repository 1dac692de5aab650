"""`duplicate-entry`: two entries about the same thing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import combinations

from rapidfuzz.distance import Levenshtein

from memtend.core.language.analyzer import content_terms
from memtend.core.language.claims import Terms, gist
from memtend.core.text.dates import period_in_name
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import fold, words
from memtend.core.truth.comparable import entries, standalone_facts
from memtend.core.truth.inquiry import Inquiry
from memtend.core.truth.suspect import Place, Suspect
from memtend.core.view import View

_MOST_SHARING = 6  # What more entries than this share is a convention, and pairs none of them.
# Shares are of the shorter entry. Two people can have one name, so their words must agree too.
_NAMESAKES_WORDS = 0.3
# With no likeness of name, it takes most of the facts. One or two may just be told in both.
_FEWEST_FACTS, _MOST_FACTS = 3, 0.6
_PADDING = frozenset(content_terms("notes ltd inc llc dr mr mrs ms copy misc"))
_DISTINCT_PHRASES = ("not to be confused", "not the same as", "distinct from")


class Profile:
    """What an entry is compared by."""

    def __init__(self, doc: Document) -> None:
        self.doc = doc
        self.name = words(doc.title)
        self.title = frozenset(content_terms(doc.title) - _PADDING)
        self.tags = frozenset(map(fold, doc.tags))
        gists = ((gist(fact.text), fact) for fact in standalone_facts(doc))
        self.facts: dict[Terms, Fact] = {terms: fact for terms, fact in gists if len(terms) > 1}

    @cached_property
    def spellings(self) -> set[str]:
        return {"".join(words(name)) for name in self.doc.names} - {""}

    @cached_property
    def terms(self) -> set[str]:
        texts = (fact.text for fact in self.doc.facts if fact.state != "superseded")
        return content_terms(" ".join([self.doc.field("description"), *texts])) - self.title

    def keys(self) -> Iterator[Hashable]:
        """Only entries that share one of these are compared."""
        yield from self.spellings
        yield self.title
        yield from (("word", term) for term in self.title)
        if len(self.name) > 1:
            yield "initial", self.name[0][0], self.name[-1]
        yield from (("tags", pair) for pair in combinations(sorted(self.tags)[:8], 2))
        yield from self.facts


def duplicate_entry_suspects(inquiry: Inquiry) -> Iterator[Suspect]:
    return duplicate_entries(inquiry.view)


def duplicate_entries(view: View) -> Iterator[Suspect]:
    """Daily notes and the file loaded at every start are left out: they repeat on purpose."""
    loaded = view.layout.always_loaded(view)
    docs = (doc for doc in entries(view) if doc.path not in loaded and not period_in_name(doc.path))
    holders: dict[Hashable, list[Profile]] = defaultdict(list)
    for profile in map(Profile, docs):
        for key in profile.keys():  # noqa: SIM118
            holders[key].append(profile)
    groups = (group for group in holders.values() if 1 < len(group) <= _MOST_SHARING)
    for a, b in _sorted_pairs(groups):
        shared = [terms for terms in a.facts if terms in b.facts and len(holders[terms]) <= 3]
        why = _reason_alike(a, b, shared)
        if why and not is_marked_distinct(view, a.doc, b.doc):
            yield _suspect(a.doc, b.doc, why)


def _sorted_pairs(groups: Iterable[list[Profile]]) -> list[tuple[Profile, Profile]]:
    """Pair the entries of each group. Pairs with the most in common come first."""
    pairs = Counter(pair for group in groups for pair in combinations(group, 2))
    return sorted(pairs, key=lambda pair: (-pairs[pair], pair[0].doc.path, pair[1].doc.path))


def _reason_alike(a: Profile, b: Profile, shared: list[Terms]) -> str:
    """Why the two seem to be about one thing, or empty. Neither a name nor tags are enough."""
    if any(map(str.isdigit, "".join(a.title ^ b.title))):
        return ""  # Two of a series.
    if a.spellings & b.spellings or (a.title and a.title == b.title) or _is_same_person(a, b):
        if shared or _overlap(a, b) >= _NAMESAKES_WORDS:
            return "Their names match, and they say some of the same things."
        return ""
    fewest = min(len(a.facts), len(b.facts))
    nested = a.title and b.title and (a.title < b.title or b.title < a.title)
    if nested and shared and 2 * len(shared) >= fewest:
        return "One name is part of the other, and they share facts."
    siblings = len(a.title - b.title) == len(b.title - a.title) == 1
    if not siblings and len(shared) >= max(_FEWEST_FACTS, _MOST_FACTS * fewest):
        return "Most of their facts are the same."
    tags = a.tags & b.tags
    kind = a.doc.field("type")
    if len(tags) >= max(2, len(a.tags | b.tags) / 2) and kind and kind == b.doc.field("type"):
        described = [content_terms(one.doc.field("description")) for one in (a, b)]
        if not siblings and a.title & b.title & described[0] & described[1]:
            return "They share a type, a topic and at least half their tags."
    return ""


def _is_same_person(a: Profile, b: Profile) -> bool:
    """The same surname, after an initial or a near spelling of the same first name."""
    if not (1 < len(a.name) == len(b.name) <= 3 and a.name[1:] == b.name[1:]):
        return False
    short, full = sorted((a.name[0], b.name[0]), key=len)
    return short == full[0] or (len(short) > 5 and Levenshtein.distance(short, full) == 1)


def _overlap(a: Profile, b: Profile) -> float:
    """The share of the shorter entry's words that the other has."""
    common = len(a.terms & b.terms)
    return common / min(len(a.terms), len(b.terms)) if common > 1 else 0


def is_marked_distinct(view: View, a: Document, b: Document) -> bool:
    """Whether one entry links to the other with words such as “not to be confused”."""
    return any(
        path == other.path
        and any(phrase in doc.lines[link.row].lower() for phrase in _DISTINCT_PHRASES)
        for doc, other in ((a, b), (b, a))
        for link, path in view.links(doc)
    )


def _suspect(a: Document, b: Document, why: str) -> Suspect:
    both = f"{a.title} and {b.title}" if a.title != b.title else f"The two entries “{a.title}”"
    places = (Place(a.path, 0, "", "entry"), Place(b.path, 0, "", "entry"))
    message = f"{both} seem to be about the same thing."
    return Suspect("duplicate-entry", message, places, (why,), 0.45, b.path)
