"""Text to terms. Whoosh's own analyzer would lose CJK words, Hindi, `C++` and `not`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from whoosh.lang import has_stopwords, languages, stopwords_for_language
from whoosh.lang.porter import stem as porter

from memtend.core.text.encoding import well_formed
from memtend.core.text.names import CJK, fold, words
from memtend.core.text.patterns import pattern

_MAX_TERM = 64
_FEWEST_FOREIGN = 2  # Stop words, to take a text for one of their language.
_UNSPACED = pattern(f"([{CJK}]+)")
_COMPOUND = pattern(r"(?<![\w@])@?[^\W_]+(?:(?:[./_@:-][^\W_]+)+[+#]*|\+\+|#(?!\w))")

# They are indexed like any word, and only left out of a query that has others.
STOP_WORDS = frozenset(
    "a about am an and any are as at be been but by can could did do does for from had has have he "  # noqa: SIM905
    "her him his how i if in into is it its me my of on or our s she should so t than that the "
    "their them then there these they this those to us was we were what when where which who whom "
    "why will with would you your".split()
)


@lru_cache(maxsize=100_000)
def word_stem(word: str) -> str:
    shortest = 3 if word.endswith("y") else 4  # `keys` becomes `kei`, so `key` must too.
    if shortest <= len(word) < 30 and word.isascii() and word.isalpha():
        return str(porter(word))
    return word


def start_of(term: str) -> str:
    """How every word with this stem starts: `story` gives `stori`, and `ability` gives `abl`."""
    if term.endswith("ble"):
        return term[:-2]
    return term[:-1] if term.endswith(("e", "i", "bl")) else term


def tokens(text: str, *, query: bool = False) -> list[str]:
    """Folded words. Scripts without spaces give pairs of characters, and single ones to index."""
    found = words(text)
    if is_unspaced("".join(found)):
        runs = (run for word in found for run in _UNSPACED.split(word) if run)
        found = [token for run in runs for token in _grams(run, query)]
    if max(map(len, found), default=0) > _MAX_TERM:
        return [word[:_MAX_TERM] for word in found]
    return found


def compounds(text: str) -> list[str]:
    """Forms such as `src/auth.ts`, `3.11.7` and `C++`, which are terms beside their parts."""
    forms = []
    for chunk in fold(well_formed(text)).split():
        if not chunk.isalnum():
            forms += [form[:_MAX_TERM] for form in _COMPOUND.findall(chunk[:200])]
    return forms


def content_terms(text: str) -> set[str]:
    found = tokens(text, query=True)
    ignored = stop_words_for(found)
    return {word_stem(word) for word in found if word not in ignored}


def stop_words_for(folded: Iterable[str]) -> frozenset[str]:
    """Ours, and those of another language if a text has more of that one's.

    They cannot all apply at once: `dog` is a stop word in Danish, and `war` in German.
    """
    found = set(folded)
    foreign = (found & _other_stop_words().keys()) - STOP_WORDS
    if len(foreign) < _FEWEST_FOREIGN:
        return STOP_WORDS
    lists = [one for word in sorted(foreign) for one in _other_stop_words()[word]]
    best, count = Counter(lists).most_common(1)[0]
    if count < _FEWEST_FOREIGN or count <= len(found & STOP_WORDS - best):
        return STOP_WORDS
    return best | STOP_WORDS


@cache
def _other_stop_words() -> dict[str, list[frozenset[str]]]:
    """For each stop word of another language, the lists that have it."""
    lists = defaultdict(list)
    for language in languages:
        if language != "en" and has_stopwords(language):
            stop_words = frozenset(fold(" ".join(stopwords_for_language(language))).split())
            for word in stop_words:
                lists[word].append(stop_words)
    return dict(lists)


def is_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_UNSPACED.search(text))


def _grams(run: str, query: bool) -> list[str]:
    if len(run) == 1 or not _UNSPACED.match(run):
        return [run]
    pairs = [run[i : i + 2] for i in range(len(run) - 1)]
    return pairs if query else [*pairs, *run]
