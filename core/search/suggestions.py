"""What to try after a search that found nothing."""

from collections.abc import Callable, Iterator

from memtend.core.language.analyzer import stem, tokens
from memtend.core.search.index import Index
from memtend.core.search.query import Query
from memtend.core.text.secrets import masked
from memtend.core.view import View

_MOST, _MOST_WORDS = 5, 8


def suggest(view: View, index: Index, query: Query, finds: Callable[[str], bool]) -> list[str]:
    """Queries that do find something: respelt, or without the quotes, filters and unknown words."""
    index.reconcile()
    words = [word.text for word in query.words[:_MOST_WORDS]]
    choices = [list(_spellings(view, index, word)) for word in words]
    known = [choice for choice in choices if choice]
    best = [choice[0] for choice in known]
    variants = [best]
    variants += ([*best[:n], one, *best[n + 1 :]] for n, c in enumerate(known) for one in c[1:])
    texts = (text for text in dict.fromkeys(map(" ".join, variants)) if text and finds(text))
    return [text for _, text in zip(range(_MOST), texts, strict=False)]


def _spellings(view: View, index: Index, word: str) -> Iterator[str]:
    def is_written(word: str) -> bool:
        # A shard still lists the words of old versions, so only the files can tell.
        # They are masked, since the spelling of a password would give it away.
        docs = view.documents(index.weights(stem(word)))
        return any(word in tokens(masked(doc.text)) for doc in docs)

    if is_written(word):
        yield word
        return
    yield from filter(is_written, index.near(word, slips=min(3, (len(word) + 1) // 3)))
    for cut in range(3, len(word) - 2):
        if is_written(word[:cut]) and is_written(word[cut:]):
            yield f"{word[:cut]} {word[cut:]}"
