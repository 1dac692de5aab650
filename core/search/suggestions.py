"""What to try after a search that found nothing."""

from collections.abc import Callable
from itertools import islice

from memtend.core.language.analyzer import tokens, word_stem
from memtend.core.search.index import Index
from memtend.core.search.query import Query
from memtend.core.search.searcher import IndexSearcher
from memtend.core.text.secrets import masked
from memtend.core.view import View

_MOST, _MOST_WORDS = 5, 8


def suggest(view: View, index: Index, query: Query, finds: Callable[[str], bool]) -> list[str]:
    """Queries that do find something: respelt, or without the quotes, filters and unknown words."""
    with index.searching() as searcher:
        choices = [_spellings(view, searcher, word.text) for word in query.words[:_MOST_WORDS]]
    known = [spellings for spellings in choices if spellings]
    if not known:
        return []
    best = [spellings[0] for spellings in known]
    variants = [" ".join(best)]
    for place, spellings in enumerate(known):
        for other in spellings[1:]:
            variants.append(" ".join([*best[:place], other, *best[place + 1 :]]))
    return list(islice(filter(finds, dict.fromkeys(variants)), _MOST))


def _spellings(view: View, searcher: IndexSearcher, word: str) -> list[str]:
    """The word if the store has it. Otherwise its looser spellings, and its splits into two."""

    def is_written(word: str) -> bool:
        # A shard still lists the words of old versions, so only the files can tell.
        # They are masked, since the spelling of a password would give it away.
        docs = view.documents(searcher.paths_with(word_stem(word)))
        return any(word in tokens(masked(doc.text)) for doc in docs)

    if is_written(word):
        return [word]
    most_edits = min(3, max(1, (len(word) + 1) // 3))
    spellings = [other for other in searcher.correct(word, most_edits) if is_written(other)]
    for cut in range(3, len(word) - 2):
        if is_written(word[:cut]) and is_written(word[cut:]):
            spellings.append(f"{word[:cut]} {word[cut:]}")
    return spellings
