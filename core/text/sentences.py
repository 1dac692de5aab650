"""Where a sentence ends, and whether a text leads into what follows it."""

from memtend.core.text.patterns import pattern

_NOT_ABBREVIATED = r"(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)"
SENTENCE_END = pattern(rf"(?<=[.!?]){_NOT_ABBREVIATED}[*_)”]*\s+(?![a-z])|(?<=[。！？])")
# Also at a semicolon, and before a small letter.
CLAUSE_END = pattern(rf"(?<=[.!?;]){_NOT_ABBREVIATED}[*_”\")]*\s+|(?<=[。！？])")


def ends_in_colon(text: str) -> bool:
    return text.rstrip("*_ ").endswith((":", "："))
