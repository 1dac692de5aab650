"""Whether two statements say the same thing, or cannot both be true. Words alone decide.

A statement makes claims, each an answer to a question: "Rent is 820" answers "rent #" with 820.
Answers to one question can be looked up together, so nothing compares all pairs.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from memtend.core.language.analyzer import word_stem
from memtend.core.language.word_lists import CALENDAR, WEEKDAYS, word_set
from memtend.core.text.names import LETTERS, fold

Terms = tuple[str, ...]


_FILLER = word_set(
    "a an the is are am be been do does has have of in on at for it its his her their our my he "
    "she they we i that now currently always still please per"
)
_NEGATIONS = word_set("not no never")
_NUMERALS = "two three four five six seven eight nine ten eleven twelve"
_HOW_OFTEN = word_set("hourly daily nightly weekly fortnightly monthly quarterly yearly")
_CALENDAR = (CALENDAR - {"may"}) | _HOW_OFTEN
_SYNONYMS = {
    **{word: str(number) for number, word in enumerate(_NUMERALS.split(), 2)},
    **{f"{day}s": day for day in WEEKDAYS},
    "annually": "yearly",
}
_OPPOSITES = {
    "dislikes": "likes",
    "hates": "likes",
    "disabled": "enabled",
    "disable": "enable",
    "forbidden": "allowed",
    "optional": "required",
    "unavailable": "available",
    "avoid": "use",
}
_DENIALS = _NEGATIONS.union(_OPPOSITES)
# The number after one of these says which thing is meant, and not how much of it.
_NUMBERED = word_set(
    "step phase stage part chapter section page item option ticket issue pr see rule level tier "
    "week day round sprint case example figure table line task"
)
_VERBS = word_set("is are has have needs takes costs holds means runs starts ends opens closes")
# What happened once does not rule out its happening again.
_PAST = word_set(
    "was were had did ran met sold bought paid went sent took made got gave wrote spent saw found "
    "won lost ate slept said told came left read swam drove flew built"
)
_STANDING = word_set(
    "based hosted married scheduled limited capped expected located enabled disabled"
)
_ADDITIVE = word_set("also too another sometimes maybe")
# An entry's subject has only one of each.
_PLACES = {
    "home": r"(?:lives|living|based|resides) (?:in|at|on)|(?:moved|relocated) to",
    "employer": r"works (?:at|for)|employed (?:at|by)",
    "manager": r"reports to",
    "spouse": r"married to",
    "host": r"hosted (?:on|at|by|with)",
}
_PLACE = re.compile(
    rf"\b(?i:{'|'.join(f'(?P<{name}>{verbs})' for name, verbs in _PLACES.items())}) (?:the )?"
)
_ATTRIBUTE = re.compile(
    r"\b(?:(?:default|favou?rite|preferred|primary|main|current) \w+(?: \w+)??|manager|boss|owner"
    r"|landlord|employer|spouse|wife|husband|address|e-?mail|time ?zone|venue|licen[cs]e|surname)"
    r"(?: is(?: now| at)?|[*_]*:[*_]*) (?:the )?",
    re.IGNORECASE,
)
# Every match of those patterns has one of these, which are far quicker to look for.
_CUES = word_set("in at on to for by with is prefer prefers")
_CHOSEN = re.compile("default|favou?rite|preferred|primary", re.IGNORECASE)
_PREFERS = re.compile(r"(.*)\bprefers? (.+?) (?:over|to|rather than) (.+)", re.IGNORECASE)
_LINK = re.compile(r"→ ?\S+\.md\b|(?<=\])\([^()\s]*\)")
_NOT = re.compile(r"\b(?:can't|cannot|won't|no longer)\b|n't\b")
_WORD = re.compile(rf"\d+(?:[.,:/-]\d+)*|[{LETTERS}]+[+#]*")
_ISSUE_SIGN = re.compile(r"#(?=\d)")  # What follows it is a name, and no quantity.
_LONGEST = 300  # Characters. More is an argument, and not a claim.


class Claim(NamedTuple):
    question: Terms
    answer: Terms

    def excludes(self, other: "Claim") -> bool:
        """Whether the two claims give different answers to one question.

        A fuller answer, as "Sela Voss" is to "Sela", agrees with the shorter one.
        """
        mine, theirs = set(self.answer), set(other.answer)
        return self.question == other.question and not (mine <= theirs or theirs <= mine)


def relation(a: str, b: str, subject: str = "") -> Literal["same", "contradicts"] | None:
    """Say whether two texts are the same statement, contradict each other, or neither.

    `subject` is the entry's title, whose words either text may include or omit.
    """
    terms = gist(a, subject)
    if terms and terms == gist(b, subject):
        return "same"
    theirs = claims(b, subject)
    clash = any(one.excludes(other) for one in claims(a, subject) for other in theirs)
    return "contradicts" if clash else None


def gist(text: str, subject: str = "") -> Terms:
    """Reduce a statement to the terms that any wording of it has.

    Their order is kept, because it says who owes whom.
    """
    return _terms(_words(text), subject)


def claims(text: str, subject: str = "") -> list[Claim]:
    if len(text) > _LONGEST or text.rstrip("*_ ").endswith(("?", ":")):
        return []
    words = _words(_ISSUE_SIGN.sub("issue ", text))
    if not _ADDITIVE.isdisjoint(words):
        return []
    found: list[Claim] = []
    affirms = _NEGATIONS.isdisjoint(words)
    if affirms and (":" in text or not _CUES.isdisjoint(words)):
        found += _single_value_claims(text, subject)
    if not _is_event(words, subject):
        found += _yes_no_claims(words, subject)
        if affirms and any(map(_is_value, map(_term, words))):
            found += _quantity_claims(words, subject)
    return found


def _words(text: str) -> list[str]:
    text = fold(_LINK.sub("", text) if "→" in text or "](" in text else text)
    if "'" in text or "cannot" in text or "no longer" in text:
        text = _NOT.sub(lambda match: " can not" if match[0][0] == "c" else " not", text)
        text = text.replace("'s ", " ")
    return _WORD.findall(text.replace("_", " "))


@lru_cache(maxsize=100_000)
def _term(word: str) -> str:
    if word in _FILLER:
        return ""
    word = "not" if word in _NEGATIONS else _SYNONYMS.get(word, word)
    if word[0].isdigit():
        return re.sub(r",(?=\d{3}\b)", "", word)
    return word if word in _CALENDAR else word_stem(word)


@lru_cache(maxsize=1024)
def _subject_terms(subject: str) -> frozenset[str]:
    """The terms of a title, less those that could be an answer."""
    terms = map(_term, _words(subject))
    return frozenset({"", *(t for t in terms if t and t != "not" and not _is_value(t))})


def _terms(words: Iterable[str], subject: str) -> Terms:
    name = _subject_terms(subject)
    return tuple([term for term in map(_term, words) if term not in name])


@lru_cache(maxsize=100_000)
def _is_value(term: str) -> bool:
    return term[:1].isdigit() or term in _CALENDAR


def _is_event(words: list[str], subject: str) -> bool:
    """Whether its verb, which is taken to come early, is in the past."""
    name = subject.lower().split()
    for word in [word for word in words[: len(name) + 3] if word not in name][:3]:
        if word in _VERBS or word in _STANDING or word in _NEGATIONS:
            return False
        if word in _PAST or (word.endswith("ed") and not word.endswith("eed") and len(word) > 4):
            return True
    return "was" in words or "were" in words


def _yes_no_claims(words: list[str], subject: str) -> Iterator[Claim]:
    denials = sum(word in _DENIALS for word in words)
    if denials > 1:
        return
    if denials:
        words = [_OPPOSITES.get(word, word) for word in words if word not in _NEGATIONS]
    terms = _terms(words, subject)
    if terms:
        yield Claim(("whether", *terms), ("no" if denials else "yes",))


def _quantity_claims(words: list[str], subject: str) -> Iterator[Claim]:
    """One claim for each number or day, so that two statements must agree in all the rest."""
    values = [at for at, word in enumerate(words) if _is_value(_term(word))]
    verb = next((at for at, word in enumerate(words) if word in _VERBS), -1)
    for at in values:
        before, term = words[at - 1] if at else "", _term(words[at])
        names_a_thing = at < verb or before in _NUMBERED or before in ("a", "an") or at == 0
        # "Swims on Monday" leaves room for Friday. "The lesson is on Monday" does not.
        may_recur = term in _CALENDAR and not term.endswith("ly") and verb < 0
        labels = verb < 0 and at == 1 and len(words) == 3 and not before.endswith("s")
        rest = (*_terms(words[:at], subject), "#", *_terms(words[at + 1 :], subject))
        if not (names_a_thing or may_recur or labels) and not all(map(_is_value, {*rest} - {"#"})):
            yield Claim(rest, (term,))


def _single_value_claims(text: str, subject: str) -> Iterator[Claim]:
    """Where someone lives, who the manager is, which of two is preferred."""
    if found := _PLACE.search(text):
        who = gist(text[: found.start()], subject)
        if answer := _name_terms(text[found.end() :], subject):
            yield Claim((*who, _term(found.lastgroup or "")), answer)
    elif found := _ATTRIBUTE.search(text):
        rest = text[found.end() :]
        chosen = _CHOSEN.match(found[0]) and len(rest.split()) <= 2
        answer = gist(rest) if chosen else _name_terms(rest, subject)
        if answer:
            yield Claim(gist(text[: found.end()], subject), answer)
    elif "refer" in text:
        found = _PREFERS.match(text)
        if not found:
            return
        person, liked, other = (" ".join(gist(part, subject)) for part in found.groups())
        yield Claim((person, "prefer", *sorted((liked, other))), (liked,))


def _name_terms(text: str, subject: str) -> Terms:
    """The text's terms if it is a name or an address, with nothing after it that might limit it."""
    parts = _LINK.sub("", text).strip(" .").split()
    if all(re.match(r"[\[*`]*[^\Wa-z]|\S+[@/]", part) for part in parts):
        return gist(text, subject)
    return ()
