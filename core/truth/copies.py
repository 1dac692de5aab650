"""`copy`: a memory that an instruction file already has, so that the agent is told twice."""

from collections import defaultdict
from collections.abc import Iterator

from memtend.core.language.analyzer import tokens
from memtend.core.text import status_words
from memtend.core.text.excerpts import excerpt
from memtend.core.text.sentences import ends_in_colon
from memtend.core.truth.inquiry import Inquiry
from memtend.core.truth.passages import Passage
from memtend.core.truth.repeat import differ_in_details
from memtend.core.truth.suspect import Suspect, place_of

_RUN = 4  # Words.
_LEAST_RUNS = 0.6  # The share of a line's runs that one instruction must have.
_LEAST_TERMS = 0.6  # Or, where it is reworded, the share of its terms, the rare ones counting more.
_FEWEST_TERMS = 5


def copy_suspects(inquiry: Inquiry) -> Iterator[Suspect]:
    loaded = {path for path, card in inquiry.view.instructions.items() if card.loads != "never"}
    rules_with: dict[str, list[Passage]] = defaultdict(list)
    for rule in (one for one in inquiry.passages if one.path in loaded and one.kind != "heading"):
        for term in inquiry.terms(rule.text):
            rules_with[term].append(rule)
    for passage in inquiry.passages if rules_with else ():
        if passage.kind != "statement" or inquiry.is_instruction(passage):
            continue
        terms = [term for term in inquiry.terms(passage.text) if term in rules_with]
        rarest = sorted(terms, key=lambda term: (len(rules_with[term]), term))[:4]
        rules = {id(rule): rule for term in rarest for rule in rules_with[term][:20]}
        shares = [(_share_copied(inquiry, passage, rule), rule) for rule in rules.values()]
        share, rule = max(shares, key=lambda pair: pair[0], default=(0, passage))
        if share:
            yield Suspect(
                "copy",
                f"{inquiry.view.name_of(rule.path)} already says “{excerpt(passage.text, 70)}”",
                (place_of(passage), place_of(rule)),
                (),
                0.4 + 0.1 * share,
                rule.text,
            )


def _share_copied(inquiry: Inquiry, passage: Passage, rule: Passage) -> float:
    """How much of a passage the rule says, or 0 if that is too little to call it a copy."""
    mine, theirs = inquiry.terms(passage.text), inquiry.terms(rule.text)
    if 3 * len(mine & theirs) < len(mine) or len(mine) < 3 or ends_in_colon(passage.text):
        return 0
    if differ_in_details(passage.text, rule.text):
        return 0
    if status_words.is_denial(passage.text) and not status_words.is_denial(rule.text):
        return 0
    runs = _runs(passage.text)
    if runs and len(runs & _runs(rule.text)) >= _LEAST_RUNS * len(runs):
        return 1
    share = sum(map(inquiry.weight, mine & theirs)) / sum(map(inquiry.weight, mine))
    return share if share >= _LEAST_TERMS and len(mine & theirs) >= _FEWEST_TERMS else 0


def _runs(text: str) -> set[tuple[str, ...]]:
    words = tokens(text, query=True)
    return {tuple(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1)}
