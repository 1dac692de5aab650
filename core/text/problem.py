"""What reading a file can find wrong with it."""

from typing import NamedTuple


class Problem(NamedTuple):
    rule: str
    line: int
    message: str
    key: str = ""  # The frontmatter key, where there is one.
