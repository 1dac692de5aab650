"""From a memory to a rule: the draft to start from, and what is wrong with a rewrite."""

import re
import textwrap
from typing import NamedTuple

from memtend.core.distill.procedures import FactGroup, unflagged
from memtend.core.text.blocks import HEADING, ITEM
from memtend.core.text.dates import DATE
from memtend.core.text.names import one_line, words

MOST_LINES, WIDTH = 3, 100
# A rule counts as pasted if this share of its runs of this many words is in the source.
_RUN, _PASTED_SHARE = 4, 0.8
_DATE = rf"(?:\b(?i:on|in|since|as of) )?(?:(?i:{DATE})|\b20\d\d-[01]\d\b(?!-))"
_STATUS = r"\b(?:(?i:phase|milestone|sprint) \d+\w?|COMPLETED?|DONE|WIP|FIXED|(?i:landed))\b"
_HASH = r"(?:\b(?:in )?commit |\bin )?`?\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b`?"
_VERSION = r"(?<![\w.])v\d+(?:\.\d+)+\b|(?<![\w.])\d+\.\d+\.\d+\b(?!\.\d)"
_CHANGE = r"(?i:\b(?:was|were|used to)\b[^.]{1,120}\bnow\b|\bthe former\b|\b(?:was|were) removed\b)"
_STORY = r"(?i:\b(?:I|we|they) (?:\w+ed|found|spent|lost|ran|had)\b|\bturned out\b|\bat first\b)"
_WARNINGS = (
    (_DATE, "It has a date. What cannot be said without one stays a memory."),
    (_CHANGE, "It says “was X, now Y”. Say only what holds."),
    (_STATUS, "It has a status marker."),
    (_HASH, "It has a commit hash."),
    (_VERSION, "It has a version. Keep that only if the rule turns on it."),
    (_STORY, "It tells what happened. Say what to do next time."),
)


class Remark(NamedTuple):
    message: str
    refuses: bool = False


def draft_of(group: FactGroup) -> str:
    """The source without its dates, status markers, hashes, versions and story."""
    sentences = re.split(r"(?<=[.!?;]) +|\n", group.text)
    without_story = [one for one in sentences if not re.search(_STORY, one)] or sentences
    text = re.sub(
        r"(?i)\b(?:was|were|used to)\b[^.;]{1,120}?[,;] (?:but )?now\b",
        "is",
        " ".join(without_story),
    )
    # What stands in backticks is a name or a command, unless it is nothing but a hash.
    noise = rf"{_HASH}|(`[^`]*`)|{_DATE}|{_STATUS}|{_VERSION}"
    text = re.sub(noise, lambda found: found[1] or "", text)
    text = re.sub(r"(?<!\w)\([\s,;:]*\)", "", text)
    return re.sub(r" (?=[,;:.](?: |$))", "", " ".join(text.split())).strip(" ,;:—–·")


def rule_lines(rule: str, lead: str = "- ") -> list[str]:
    """The rule as one block of a skill."""
    text = one_line(unflagged(rule))
    marker = ITEM.match(text)
    if marker:
        text = text[marker.end() :]
    # A line must not begin with what would open another block.
    glued = re.sub(r" (?=[-*+#>|`~]+(?: |$)|```|\d+[.)](?: |$))", "\0", text.replace("\0", ""))
    lines = textwrap.wrap(
        glued,
        WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace("\0", " ") for line in lines]


def remarks(source: str, rule: str, room: int) -> list[Remark]:
    """List what is wrong with a rule, refusals first.

    `room` is how many characters the skill may gain.
    """
    if not words(rule):
        return [Remark("Write the rule: when this applies → do this → or this breaks.", True)]
    lines, size = max(len(rule_lines(rule)), len(rule.strip().splitlines())), len(one_line(rule))
    refusals = (
        (_is_pasted(source, rule), "This is the memory's own text. Say it anew, as a rule."),
        (lines > MOST_LINES, f"It takes {lines} lines, and a rule has at most {MOST_LINES}."),
        (any(map(HEADING.match, rule.splitlines())), "A rule is no section: drop the heading."),
        (size > room, f"It adds more than the entry loses: {size} characters for {max(room, 0)}."),
    )
    return [
        *(Remark(message, True) for broken, message in refusals if broken),
        *(Remark(message) for pattern, message in _WARNINGS if re.search(pattern, rule)),
    ]


def _is_pasted(source: str, rule: str) -> bool:
    def tokens(text: str) -> list[str]:
        """A command counts as one word: a rule may well have to repeat it."""
        return words(re.sub(r"`[^`\n]+`", lambda found: "".join(words(found[0])), text))

    old, new = f" {' '.join(tokens(source))} ", tokens(rule)
    runs = [" ".join(new[i : i + _RUN]) for i in range(max(len(new) - _RUN + 1, 1))]
    return sum(f" {run} " in old for run in runs) >= _PASTED_SHARE * len(runs)
