"""`duplicate-entry`: two entries about the same thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import combinations

from rapidfuzz.distance import Levenshtein

from memtend.core.actions.merge import merge, older_first
from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Finding, acting, no_change
from memtend.core.language.analyzer import content_terms
from memtend.core.language.claims import Terms, gist
from memtend.core.language.likeness import SOME, overlap
from memtend.core.text.dates import period_in_name
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import fold, without_suffix, words
from memtend.core.text.ref import entry_ref
from memtend.core.truth.current import current_entries, standalone_facts
from memtend.core.view import View

_MOST_SHARING = 6  # What more entries than this share is a convention, and pairs none of them.
# With no likeness of name, it takes most of the facts. One or two may just be told in both.
_FEWEST_FACTS, _MOST_FACTS = 3, 0.6
_PADDING = frozenset(content_terms("notes ltd inc llc dr mr mrs ms copy misc"))
_EMAIL = re.compile(
    r"(?<![\w.+-])(?!git@|no-?reply)[\w.+-]{1,64}@[a-z][\w-]*(?:\.[\w-]+)*\.[a-z]{2,}"
)
_PHONE = re.compile(r"(?<![\w./#-])(?:\+\d|0\d|\d{3}(?= ))(?: ?\d){6,12}(?![\w/-])")
_PHONE_DIGITS = 9  # The last ones, which are the same with a country code and without.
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

    @cached_property
    def contacts(self) -> dict[str, str]:
        """Its addresses and phone numbers: each as it is compared, and as it is written."""
        text = "\n".join(fact.text for fact in self.doc.facts if fact.state != "superseded")
        emails = {one.lower(): one for one in (_EMAIL.findall(text) if "@" in text else ())}
        phones = {re.sub(r"\D", "", one)[-_PHONE_DIGITS:]: one for one in _PHONE.findall(text)}
        return emails | {key: one for key, one in phones.items() if len(key) == _PHONE_DIGITS}

    def keys(self) -> Iterator[Hashable]:
        """Only entries that share one of these are compared."""
        yield from self.spellings
        yield self.title
        yield from (("word", term) for term in self.title)
        if len(self.name) > 1:
            yield "initial", self.name[0][0], self.name[-1]
        yield from (("tags", pair) for pair in combinations(sorted(self.tags)[:8], 2))
        yield from self.facts
        yield from self.contacts


def duplicate_entry_findings(context: CheckContext) -> list[Finding]:
    view = context.view
    return context.remembered("duplicates", view, (), lambda: list(duplicate_entries(view)))


def duplicate_entries(view: View) -> Iterator[Finding]:
    """Daily notes and the file loaded at every start are left out: they repeat on purpose."""
    loaded = view.layout.always_loaded(view)
    docs = (
        doc
        for doc in current_entries(view)
        if doc.path not in loaded and not period_in_name(doc.path)
    )
    holders: dict[Hashable, list[Profile]] = defaultdict(list)
    for profile in map(Profile, docs):
        for key in profile.keys():  # noqa: SIM118
            holders[key].append(profile)
    groups = (group for group in holders.values() if 1 < len(group) <= _MOST_SHARING)
    for a, b in _sorted_pairs(groups):
        shared = [terms for terms in a.facts if terms in b.facts and len(holders[terms]) <= 3]
        why = _reason_alike(a, b, shared)
        sign = why or _sign_of_one_thing(a, b, holders)
        if sign and not is_marked_distinct(view, a.doc, b.doc):
            yield _finding(view, a.doc, b.doc, sign)._replace(suggests=bool(why))


def _sign_of_one_thing(a: Profile, b: Profile, holders: dict[Hashable, list[Profile]]) -> str:
    """What is worth a question, but no suggestion: two people may share an address or a name."""
    for key in a.contacts.keys() & b.contacts.keys():
        if len(holders[key]) == 2:
            return f"Both give {a.contacts[key]}, and no other entry does."
    short, long = sorted((without_suffix(a.doc.path), without_suffix(b.doc.path)), key=len)
    are_namesakes = a.contacts and b.contacts
    if long == f"{short}-2" and a.title == b.title and not are_namesakes:
        return "They have one title, and one file's name is the other's with -2."
    return ""


def _sorted_pairs(groups: Iterable[list[Profile]]) -> list[tuple[Profile, Profile]]:
    """Pair the entries of each group. Pairs with the most in common come first."""
    pairs = Counter(pair for group in groups for pair in combinations(group, 2))
    return sorted(pairs, key=lambda pair: (-pairs[pair], pair[0].doc.path, pair[1].doc.path))


def _reason_alike(a: Profile, b: Profile, shared: list[Terms]) -> str:
    """Why the two seem to be about one thing, or empty. Neither a name nor tags are enough."""
    if any(map(str.isdigit, "".join(a.title ^ b.title))):
        return ""  # Two of a series.
    if a.spellings & b.spellings or (a.title and a.title == b.title) or _is_same_person(a, b):
        # Two people can have one name, so their words must agree too.
        if shared or (len(a.terms & b.terms) > 1 and overlap(a.terms, b.terms) >= SOME):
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


def is_marked_distinct(view: View, a: Document, b: Document) -> bool:
    """Whether one entry links to the other with words such as “not to be confused”."""
    return any(
        path == other.path
        and any(phrase in doc.lines[link.row].lower() for phrase in _DISTINCT_PHRASES)
        for doc, other in ((a, b), (b, a))
        for link, path in view.links(doc)
    )


def _finding(view: View, a: Document, b: Document, why: str) -> Finding:
    both = f"{a.title} and {b.title}" if a.title != b.title else f"The two entries “{a.title}”"
    kept, gone = older_first(view, a.path, b.path)
    choices = (
        Choice("m", f"merge into {kept}", acting(merge, kept, gone, into=kept), why=why),
        Choice("w", f"merge into {gone}", acting(merge, kept, gone, into=gone)),
        no_change("y", "leave them apart"),
    )
    message = f"{both} seem to be about the same thing."
    refs = (entry_ref(a.path), entry_ref(b.path))
    return Finding("duplicate-entry", refs, message, "warning", choices, about=b.path)
