"""basic-memory's observations: `- [category] words #tag`. The category and tags are no words."""

from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.patterns import pattern

SECTION = "Observations"
DEFAULT_CATEGORY = "[note] "
CATEGORY = pattern(r"\[[a-z][a-z\d _/-]{1,30}\] +(?=\S)")
_TAG = pattern(r" +#[^\W\d][\w/-]*")
# Tags come last, or before a remark in brackets.
_TAGS = pattern(r"((?: +#[^\W\d][\w/-]*){1,20})(?: +\([^()]*\))*$")


def is_observation(doc: Document, fact: Fact) -> bool:
    """Without a category, a last `#word` may be part of the sentence, except in basic-memory."""
    if fact.block.kind != "item":
        return False
    return bool(
        CATEGORY.match(fact.text) or (doc.key_path("permalink") and _TAGS.search(fact.text))
    )


def with_marks_of(old: str, new: str) -> str:
    """Give the new words the category and tags of the old, unless they have their own."""
    category, tags = CATEGORY.match(old), _TAGS.search(old)
    if category and not CATEGORY.match(new):
        new = category[0] + new
    if tags and not _TAG.search(new):
        new += tags[1]
    return new


def without_marks(line: str, text: str) -> str:
    """A line of the fact that says `text`, as a line that is no observation."""
    category, tags = CATEGORY.match(text), _TAGS.search(text)
    if category:
        line = line.replace(category[0], "", 1)
    if tags:
        before, found, after = line.rpartition(tags[1])
        line = before + after if found else line
    return line
