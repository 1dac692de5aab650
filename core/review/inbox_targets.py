"""Where an inbox item might belong: by its links, names and keywords, and by search."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from memtend.core.check import CheckContext
from memtend.core.language import analyzer
from memtend.core.language.word_lists import CALENDAR, WEEKDAYS
from memtend.core.text.card import Card
from memtend.core.text.dates import day_in_name
from memtend.core.text.facts import Fact
from memtend.core.text.links import links_in
from memtend.core.text.names import fold, folder_of, is_within, name_key, stem, words
from memtend.core.view import View

_CONVINCING, _MARGIN = 3.5, 0.25
# Added to the score needed: an unknown name wants its own entry, even against one keyword.
_UNKNOWN_NAME_PENALTY = 1
_LEAST_REASON = 1  # The weight of the weakest clue that is a reason to offer an entry.
_MOST_HOLDERS = 2  # A word that more of the likely entries have does not tell them apart.
_SHORTLIST = 8  # Only so many entries are read for one item.
_LONGEST_NAME, _LONGEST_ITEM = 6, 300  # In words, and in characters.
_CALENDAR = CALENDAR | {f"{day}s" for day in WEEKDAYS}
_OPENER = re.compile(r"met|rang|saw|ask|call|tell|try|buy|email|visit|\w{3,}ed")

Phrase = tuple[str, ...]


class Target(NamedTuple):
    path: str
    why: str
    convincing: bool = False


class _Clue(NamedTuple):
    weight: float
    path: str
    why: str  # Empty if it only helps to rank, and is no reason by itself.


class TargetFinder:
    """Finds the entries that could take an inbox item.

    Names and keywords come from the cards, so they need no search index.
    """

    def __init__(self, context: CheckContext) -> None:
        self._context, self._view = context, context.view

    def likeliest(self, path: str, fact: Fact) -> list[Target]:
        """Return up to three targets with a reason, best first. Only the first can convince."""
        text = without_hints(fact.text)[:_LONGEST_ITEM]
        clues = [*self._link_clues(path, fact), *self._name_clues(text), *self._search_clues(text)]
        clues = [c for c in clues if c.path != path and can_take_facts(self._view, c.path)]
        best = [target_path for target_path, _ in _totals(clues).most_common(_SHORTLIST)]
        clues += [*self._similar_fact_clues(text, best), *_folder_clues(fact, best)]
        reasons = {c.path: c.why for c in sorted(clues) if c.why and c.weight >= _LEAST_REASON}
        ranked = _totals([clue for clue in clues if clue.path in reasons]).most_common(3)
        first, second, *_ = [*(score for _, score in ranked), 0, 0]
        needed = _CONVINCING + (_UNKNOWN_NAME_PENALTY if unknown_name(self._view, text) else 0)
        sure = first >= needed and first - second >= _MARGIN
        return [
            Target(target_path, reasons[target_path], sure and not place)
            for place, (target_path, _) in enumerate(ranked)
        ]

    @cached_property
    def _phrases(self) -> dict[Phrase, dict[str, str]]:
        """For each phrase, the entries that it stands for, and how: name, part or keyword."""
        found: dict[Phrase, dict[str, str]] = defaultdict(dict)
        for card in self._view.cards.values():
            if can_take_facts(self._view, card.path):
                for kind, phrase in _phrases_of(card):
                    found[phrase].setdefault(card.path, kind)
        return found

    def _link_clues(self, path: str, fact: Fact) -> Iterator[_Clue]:
        for link in links_in(fact.text, 0):
            if link.target.endswith("/"):
                continue
            target_path = self._view.resolve(path, link.kind, link.target)
            if target_path:
                yield _Clue(14 if link.kind == "arrow" else 4, target_path, "the item points to it")

    def _name_clues(self, text: str) -> Iterator[_Clue]:
        """Give a clue for the best name of each entry in the text, and for each keyword."""
        names: dict[str, _Clue] = {}
        keywords: dict[tuple[str, Phrase], _Clue] = {}
        for phrase, wording, opens_sentence, in_longer_name in _word_runs(text):
            entries = self._phrases.get(phrase, {})
            sharing = Counter(entries.values())
            for path, kind in entries.items():
                weight = _weight(kind, wording, opens_sentence) / sharing[kind] ** 0.5
                if in_longer_name and (kind != "name" or len(phrase) == 1):
                    weight *= 0.2
                if kind == "keyword":
                    keywords[path, phrase] = _Clue(
                        weight, path, f"“{wording}” is one of its keywords"
                    )
                elif weight:
                    clue = _Clue(weight, path, f"the item names “{wording}”")
                    names[path] = max(clue, names.get(path, clue))
        yield from (*names.values(), *keywords.values())

    def _search_clues(self, text: str) -> Iterator[_Clue]:
        # Asked as a question, so that an entry need not hold every word. The filter keeps the
        # inbox out, which has all the words, and would be read whole for each of its items.
        hits = self._context.search(" ".join(["is:topic", *words(text), "?"]), _SHORTLIST)
        hits = [(path, score) for path, score in hits if can_take_facts(self._view, path)]
        for path, score in hits:
            yield _Clue(score / (hits[0][1] or 1), path, "")

    def _similar_fact_clues(self, text: str, paths: list[str]) -> Iterator[_Clue]:
        """Give a clue for each entry with a fact in the item's words. Common ones are no reason."""
        terms = analyzer.content_terms(text)
        spelling = {analyzer.stem(word): word for word in analyzer.tokens(text, query=True)}
        docs = list(self._view.documents(paths))
        holders = Counter(term for doc in docs for term in terms & analyzer.content_terms(doc.text))
        for doc in docs:
            current = (fact.text for fact in doc.facts if fact.state != "superseded")
            shared = max(
                (terms & analyzer.content_terms(one) for one in current), key=len, default=set()
            )
            if len(shared) > 1:
                rare = [
                    spelling[t] for t in spelling if t in shared and holders[t] <= _MOST_HOLDERS
                ]
                quoted = ", ".join(f"“{word}”" for word in rare[:3])
                why = f"a fact there also has {quoted}" if rare else ""
                yield _Clue(4 * len(shared) / len(terms), doc.path, why)


def can_take_facts(view: View, path: str) -> bool:
    card, layout = view.card(path), view.layout
    if not card or not card.digest or card.role != "entry" or layout.is_archived(path):
        return False
    return not (day_in_name(path) or path.endswith("-history.md"))


def without_hints(text: str) -> str:
    for link in reversed(links_in(text, 0)):
        if link.kind == "arrow":
            text = text[: link.span[0]].rstrip() + text[link.span[1] :]
    return text


def unknown_name(view: View, text: str) -> str:
    """What a new entry for this text would be called, unless an entry already is."""
    name = _first_name_in(text)
    return "" if view.named(name_key(name)) else name


def _first_name_in(text: str) -> str:
    """Find the first proper name of several words in the text."""
    run: list[str] = []
    for place, word in enumerate(re.findall(r"[\w-]+|[^\w\s]", text[:_LONGEST_ITEM] + ".")):
        if _is_proper(word) and (place or not _OPENER.fullmatch(fold(word))):
            run.append(word)
        elif len(run) > 1:
            return " ".join(run)
        else:
            run = []
    return ""


def _is_proper(word: str) -> bool:
    common = fold(word) in analyzer.STOP_WORDS or fold(word) in _CALENDAR
    return word[:1].isupper() and not common


def _phrase(text: str) -> Phrase:
    return tuple(map(analyzer.stem, analyzer.tokens(text, query=True)))


def _phrases_of(card: Card) -> Iterator[tuple[str, Phrase]]:
    names = [_phrase(name) for name in (card.title, *card.names, stem(card.path))]
    for name in names:
        yield "name", name[1:] if name[:1] == ("the",) else name
    for tag in card.tags:
        # A first name among the keywords is still a name.
        is_first_name = tag.istitle() and _phrase(tag)[:1] == names[0][:1]
        yield "part" if is_first_name else "keyword", _phrase(tag)
    yield from (("part", (word,)) for word in names[0])


def _word_runs(text: str) -> Iterator[tuple[Phrase, str, bool, bool]]:
    """Yield each run of words in the text.

    Each comes as its stems, its text, whether it opens the sentence, and whether it is part of a
    longer name.
    """
    tokens: list[str] = []
    for piece in re.findall(r"[^\W_]+|[,;:.]", text):
        if analyzer.is_unspaced(piece):
            tokens += analyzer.tokens(piece, query=True)
        else:
            tokens.append(piece)
    stems = [analyzer.stem(fold(word)) for word in tokens]
    stop_words = analyzer.stop_words_for(map(fold, tokens))
    for start in range(len(tokens)):
        before = map(fold, tokens[:start])
        opens_sentence = all(word in stop_words or _OPENER.fullmatch(word) for word in before)
        for end in range(start + 1, min(start + _LONGEST_NAME, len(tokens)) + 1):
            if end - start > 1 or fold(tokens[start]) not in stop_words:
                name_continues = tokens[start].istitle() and any(
                    map(_is_proper, tokens[end : end + 1])
                )
                yield (
                    tuple(stems[start:end]),
                    " ".join(tokens[start:end]),
                    opens_sentence,
                    name_continues,
                )


def _weight(kind: str, wording: str, opens_sentence: bool) -> float:
    """Score a matched phrase. It counts more if it opens the sentence, as a subject does."""
    several_words, capitalised = " " in wording, wording[:1].isupper()
    if kind == "keyword":
        weight = 3.5 if several_words else 2.5
        return weight + 0.5 if opens_sentence else weight
    if kind == "name" and (several_words or capitalised):
        return 9 if opens_sentence else 6
    if kind == "name":
        return 3.5 if opens_sentence else 2.5
    if fold(wording) in _CALENDAR and not opens_sentence:
        return 0
    if capitalised:
        return 7 if opens_sentence else 3.5
    return 1


def _folder_clues(fact: Fact, paths: list[str]) -> Iterator[_Clue]:
    for link in links_in(fact.text, 0):
        if link.kind == "arrow" and link.target.endswith("/"):
            inside = (path for path in paths if is_within(path, folder_of(link.target)))
            yield from (_Clue(1.5, path, f"the item points to {link.target}") for path in inside)


def _totals(clues: list[_Clue]) -> Counter[str]:
    totals: dict[str, float] = defaultdict(float)
    for weight, path, _ in clues:
        totals[path] += weight
    return Counter(totals)
