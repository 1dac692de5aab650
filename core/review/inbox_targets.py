"""Where an inbox item might belong: by its links, names, keywords, words and meaning."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from memtend.core.check import CheckContext
from memtend.core.language import analyzer
from memtend.core.language.word_lists import CALENDAR, WEEKDAYS
from memtend.core.review.home_words import HomeWords
from memtend.core.text.card import Card
from memtend.core.text.dates import day_in_name
from memtend.core.text.facts import Fact
from memtend.core.text.links import links_in
from memtend.core.text.names import fold, folder_of, is_within, name_key, stem
from memtend.core.text.secrets import masked
from memtend.core.view import View

_CONVINCING, _WEAK, _MARGIN = 3.5, 2, 0.25
# Added to the score needed: an unknown name wants its own entry, even against one keyword.
_UNKNOWN_NAME_PENALTY = 1
_LEAST_REASON = 0.2  # The weight of the weakest clue that is a reason to offer an entry.
_NAMESAKE_MARGIN = 2  # It takes a keyword, or several rare words, to tell namesakes apart.
_WORD_WEIGHT, _MEANING_WEIGHT = 1.2, 10
_NEAR = 0.2  # The cosine from which meaning counts.
_LONGEST_NAME, _LONGEST_ITEM = 6, 300  # In words, and in characters.
_CALENDAR = CALENDAR | {f"{day}s" for day in WEEKDAYS}
_OPENER = re.compile(r"met|rang|saw|ask|call|tell|try|buy|email|visit|\w{3,}ed")
_BEFORE_VERB = re.compile(r"(?i)\b(never|always|don['’]t|must|should|please) [a-z]+\b")

Phrase = tuple[str, ...]


class Target(NamedTuple):
    path: str
    why: str
    convincing: bool = False
    is_weak: bool = False  # It shares no name and few words: it is shown, but not suggested.
    has_namesake: bool = False  # The next target goes by the same name, and is as likely.


class _Clue(NamedTuple):
    weight: float
    path: str
    why: str  # Empty if it only helps to rank, and is no reason by itself.
    is_name: bool = False


class TargetFinder:
    """Finds the entries that could take an inbox item. It needs no search index."""

    def __init__(self, context: CheckContext) -> None:
        self._context, self._view = context, context.view

    def likeliest(self, path: str, fact: Fact) -> list[Target]:
        """Return up to three targets with a reason, best first. Only the first can convince."""
        secrets = self._view.document(path).secrets  # A reason quotes the item's words.
        text = without_hints(masked(fact.text, secrets))[:_LONGEST_ITEM]
        words = _BEFORE_VERB.sub(r"\1", text)  # “Never book…” is not about Books.
        clues = [*self._name_clues(words), *self._word_clues(words), *self._meaning_clues(text)]
        clues += self._link_clues(path, fact)
        clues = [clue for clue in clues if clue.path != path and clue.path in self._cards]
        clues += _folder_clues(fact, list(_totals(clues)))
        clues.sort(key=lambda clue: (clue.is_name, clue.weight))  # The last is the one to give.
        reasons = {c.path: c for c in clues if c.why and c.weight >= _LEAST_REASON}
        ranked = _totals([clue for clue in clues if clue.path in reasons]).most_common(3)
        targets = [Target(home, reasons[home].why) for home, _ in ranked]
        if not targets:
            return []
        first, second, *_ = [*(score for _, score in ranked), 0]
        needed = _CONVINCING + (_UNKNOWN_NAME_PENALTY if unknown_name(self._view, text) else 0)
        names = [reasons[home].why for home, _ in ranked[:2] if reasons[home].is_name]
        has_namesake = (
            len(names) == 2 and len(set(names)) == 1 and first - second < _NAMESAKE_MARGIN
        )
        is_sure = first >= needed and first - second >= _MARGIN and not has_namesake
        best = Target(*targets[0][:2], is_sure, first < _WEAK, has_namesake)
        return [best, *targets[1:]]

    @cached_property
    def _cards(self) -> dict[str, Card]:
        view = self._view
        return {path: card for path, card in view.cards.items() if can_take_facts(view, path)}

    @cached_property
    def _words(self) -> HomeWords:
        return HomeWords(self._view, list(self._cards.values()))

    @cached_property
    def _phrases(self) -> dict[Phrase, dict[str, str]]:
        """For each phrase, the entries that it stands for, and how: name, part or keyword."""
        found: dict[Phrase, dict[str, str]] = defaultdict(dict)
        for card in self._cards.values():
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
            entries = self._phrases.get(phrase)
            if not entries:
                continue
            sharing = Counter(entries.values())
            is_name = wording[:1].isupper() or not self._words.is_ordinary(wording)
            for path, kind in entries.items():
                weight = _weight(kind, wording, is_name, opens_sentence) / sharing[kind] ** 0.5
                if in_longer_name and (kind != "name" or len(phrase) == 1):
                    weight *= 0.2
                if kind == "keyword":
                    keywords[path, phrase] = _Clue(
                        weight, path, f"“{wording}” is one of its keywords"
                    )
                elif weight:
                    clue = _Clue(weight, path, f"the item names “{wording}”", is_name)
                    names[path] = max(clue, names.get(path, clue))
        yield from (*names.values(), *keywords.values())

    def _word_clues(self, text: str) -> Iterator[_Clue]:
        tokens = analyzer.tokens(text, query=True)
        ignored = analyzer.stop_words_for(tokens)
        words = [word for word in dict.fromkeys(tokens) if word not in ignored]
        for path, shared in self._words.shared_with(words).items():
            quoted = ", ".join(f"“{word}”" for word in shared.words[:3])
            yield _Clue(_WORD_WEIGHT * shared.weight, path, f"it has words like {quoted}")

    def _meaning_clues(self, text: str) -> Iterator[_Clue]:
        for path, cosine in self._context.nearness(text).items():
            if cosine > _NEAR:
                yield _Clue(_MEANING_WEIGHT * (cosine - _NEAR), path, "it is near in meaning")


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
    return tuple(map(analyzer.word_stem, analyzer.tokens(text, query=True)))


def _phrases_of(card: Card) -> Iterator[tuple[str, Phrase]]:
    names = [_phrase(name) for name in (card.title, *card.names, stem(card.path))]
    for name in names:
        yield "name", name[1:] if name[:1] == ("the",) else name
    for tag in card.tags:
        # A first name among the keywords is still a name.
        is_first_name = tag.istitle() and _phrase(tag)[:1] == names[0][:1]
        yield "part" if is_first_name else "keyword", _phrase(tag)
    title = analyzer.tokens(card.title, query=True)
    ignored = analyzer.stop_words_for(title)
    yield from (("part", (analyzer.word_stem(word),)) for word in title if word not in ignored)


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
    stems = [analyzer.word_stem(fold(word)) for word in tokens]
    stop_words = analyzer.stop_words_for(map(fold, tokens))
    opens_sentence = True
    for start, word in enumerate(map(fold, tokens)):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(tokens)) + 1):
            if end - start > 1 or word not in stop_words:
                name_continues = tokens[start].istitle() and any(
                    map(_is_proper, tokens[end : end + 1])
                )
                yield (
                    tuple(stems[start:end]),
                    " ".join(tokens[start:end]),
                    opens_sentence,
                    name_continues,
                )
        opens_sentence = opens_sentence and (word in stop_words or bool(_OPENER.fullmatch(word)))


def _weight(kind: str, wording: str, is_name: bool, opens_sentence: bool) -> float:
    """Score a matched phrase. It counts more if it opens the sentence, as a subject does."""
    several_words = " " in wording
    if kind == "keyword":
        weight = 3.5 if several_words else 2.5
        return weight + 0.5 if opens_sentence else weight
    if kind == "name" and (several_words or is_name):
        return 9 if opens_sentence else 6
    if kind == "name":
        return 3.5 if opens_sentence else 2.5
    if fold(wording) in _CALENDAR and not opens_sentence:
        return 0
    if is_name:
        return 7 if opens_sentence else 3.5
    return 1


def _folder_clues(fact: Fact, paths: list[str]) -> Iterator[_Clue]:
    for link in links_in(fact.text, 0):
        if link.kind == "arrow" and link.target.endswith("/"):
            inside = (path for path in paths if is_within(path, folder_of(link.target)))
            yield from (_Clue(1.5, path, f"the item points to {link.target}") for path in inside)


def _totals(clues: list[_Clue]) -> Counter[str]:
    totals: dict[str, float] = defaultdict(float)
    for clue in clues:
        totals[clue.path] += clue.weight
    return Counter(dict(sorted(totals.items())))
