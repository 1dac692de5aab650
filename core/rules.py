"""What all findings of one rule share. A rule that is not listed is tidying, and asks nothing."""

from typing import Literal, NamedTuple

# `secret`: the agent reads what it must not. `cut`: it misses what it should read.
Harm = Literal["secret", "cut", "unsafe", "wrong", "untidy"]


class Rule(NamedTuple):
    harm: Harm = "untidy"
    question: str = ""  # What the choices answer. It heads the page, in place of the message.
    quotes: bool = False  # The message only quotes the statement, which the page shows anyway.
    is_pair: bool = False  # Its first two refs are set against each other, side by side.


PROPOSAL, FINISHED, CAME_BACK = "proposal", "finished", "came-back"
UNKNOWN = "project-unknown"  # Not a doubt, but word of what could not be read.

_STILL_TRUE = Rule("wrong", "Is it still true?")
_SAID_TWICE = Rule("untidy", "Is it needed in both places?", quotes=True, is_pair=True)
_UNSAFE = Rule("unsafe")

_RULES = {
    PROPOSAL: Rule("wrong"),
    CAME_BACK: Rule("wrong", "This has been written again", quotes=True),
    "gone": _STILL_TRUE,
    "pending": _STILL_TRUE,
    "version": _STILL_TRUE,
    "evidence-gone": _STILL_TRUE,
    "stale-fact": _STILL_TRUE._replace(quotes=True),
    "conflict": Rule("wrong", is_pair=True),
    "near-copy": Rule("wrong", "Should the two differ here?"),
    "repeat": _SAID_TWICE,
    "copy": _SAID_TWICE,
    "duplicate-fact": _SAID_TWICE,
    "duplicate-entry": Rule(is_pair=True),
    "wiki-retire": Rule(is_pair=True),
    "inbox": Rule(question="Where does this belong?", quotes=True),
    "diary-topic": Rule(question="Should the agent know about it at every start?"),
    "deletion": Rule(question="Was this true on the day it was written?", quotes=True),
    FINISHED: Rule(question="Is this over?", quotes=True),
    "repeated-preference": Rule(question="Should this hold in every project?"),
    "mentions": Rule(question="Do these lines stay?"),
    "unneeded": Rule(question="Does anything need this file?", quotes=True),
    "secret": Rule("secret"),
    "purged-subject": Rule("secret"),
    "excluded-topic": Rule("secret"),
    "hidden-text": _UNSAFE,
    "never-loads": Rule("cut"),
    "mixed-encoding": _UNSAFE,
    "over-budget": Rule("cut"),
    "long-line": Rule("cut"),
    "conflict-marker": _UNSAFE,
    "unreadable": _UNSAFE,
}


def rule_of(id: str) -> Rule:
    return _RULES.get(id, Rule())
