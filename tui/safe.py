"""The one function that makes stored text safe to show. The command line uses it too."""

import re

from memtend.core.text.invisible import Invisible, replace_invisible
from memtend.core.text.names import one_line
from memtend.core.text.patterns import pattern
from memtend.core.text.secrets import masked

# C0 and C1 controls, line separators, marks that override text direction, and undecodable bytes.
_UNSAFE = pattern("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400  # Where Unicode has a symbol for each C0 control.


def escape_controls(text: str, keep: str = "") -> str:
    """Make controls visible, but for those in `keep`, and spell out what is invisible."""

    def visible(found: re.Match[str]) -> str:
        char = found[0]
        if char in keep:
            return char
        if char == "\t":
            return " "
        return chr(_CONTROL_PICTURES + ord(char)) if char < " " else "\ufffd"

    text = replace_invisible(text, _describe)
    return text if text.isprintable() else _UNSAFE.sub(visible, text)


def _describe(run: Invisible) -> str:
    return f"⟨hidden: {masked(one_line(run.reading))}⟩"
