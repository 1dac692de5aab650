"""Where a sentence ends, and whether a text leads into what follows it."""

from memtend.core.text.patterns import pattern

_NOT_ABBREVIATED = r"(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)"
SENTENCE_END = pattern(rf"(?<=[.!?]){_NOT_ABBREVIATED}[*_)”]*\s+(?![a-z])|(?<=[。！？])")
# Also at a semicolon, and before a small letter.
CLAUSE_END = pattern(rf"(?<=[.!?;]){_NOT_ABBREVIATED}[*_”\")]*\s+|(?<=[。！？])")
_FLAGS_AT_END = pattern(r"(?: ?(?:→|->) ?promote\?)+$")


def ends_in_colon(text: str) -> bool:
    """A flag for distilling may follow the colon."""
    return _FLAGS_AT_END.sub("", text[-200:]).rstrip("*_ ").endswith((":", "："))


def ends_sentence(text: str) -> bool:
    return text.rstrip('*_)”" ').endswith((".", "!", "?", "。", "！", "？"))
