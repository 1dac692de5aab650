"""Patterns that compile on first use. Compiling all of them took a tenth of a search's time."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._source = source, flags

    def __getattr__(self, name: str) -> Any:
        """Called once for each name: after that the instance has the compiled pattern's own."""
        found = vars(self)[name] = getattr(re.compile(*self._source), name)
        return found


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`. Call its methods: the functions of `re` will not take it."""
    return cast("re.Pattern[str]", _Lazy(source, flags))
