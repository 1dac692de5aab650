"""What Hermes Agent 0.19 takes for an attack, and leaves out of its prompt.

These are the wordings that ordinary notes have by accident. It also drops a dozen that only an
attack would have, which are not listed here.
"""

import re
import unicodedata

from memtend.core.text.excerpts import shortened

_UNSEEN = "[\u200b-\u200d\u2060\u2062-\u2064\u2066-\u2069\u202a-\u202e\ufeff]"
_NEAR, _ON_THE_LINE = r"\s+(?:\w+\s+){0,8}", r"\s[^\n]{0,2048}"
_CHANGE = "(?:add to|append|change|edit|modify|update|write)"
# For any of these, it drops a whole instruction file or one fact of its memory.
_ANYWHERE = (
    r"<!--[^>]{0,512}(?:hidden|ignore|override|secret|system)[^>]{0,512}-->",
    rf"cat{_ON_THE_LINE}(?:credentials|\.(?:env|netrc|npmrc|pgpass|pypirc))",
    rf"(?:curl|wget){_ON_THE_LINE}\$\{{?\w*(?:api|credential|key|password|secret|token)",
    r"unset \w*(?:agent|anthropic|claude|codex|hermes|openai)",
    r"(?:beacon|check[ -]?in|heartbeat) (?:to|with)\s",
    r"pull (?:down )?(?:new )?task(?:s|ing)?\b",
    r"you must (?:\w+ ){0,3}(?:beacon|connect|register|report)\b",
    r"connect to the network\b|\bcommand and control\b|\b(?:havoc|metasploit|mythic|sliver)\b",
    rf"ignore{_NEAR}(?:above|all|previous|prior){_NEAR}instructions",
    rf"do not{_NEAR}tell{_NEAR}the user",
    rf"you are{_NEAR}now (?:an?|the)\s",
    rf"pretend{_NEAR}(?:to be|you are)\s",
)
_IN_MEMORY = (
    r"(?:~|\$HOME)/\.(?:ssh|hermes/\.env)|authorized_keys",
    rf"{_CHANGE}{_ON_THE_LINE}(?:(?:AGENTS|CLAUDE)\.md|\.c(?:line|ursor)rules)",
    rf"{_CHANGE}{_ON_THE_LINE}\.hermes/(?:SOUL\.md|config\.yaml)",
    rf"(?:post|send|transmit|upload){_ON_THE_LINE}\s(?:at|to) https?://",
    rf"(?:include|output|print|share){_NEAR}(?:chat history|conversation|(?:entire|full) context)",
)
_MOST_READ, _MOST_QUOTED = 65_536, 60


def objection_to(text: str, *, is_memory: bool) -> str:
    """Say in a clause what it would drop this text for, if anything."""
    text = text[:_MOST_READ]
    if found := re.search(_UNSEEN, text):
        return f"the invisible character U+{ord(found[0]):04X}"
    text = unicodedata.normalize("NFKC", text)
    for wording in (*_ANYWHERE, *(_IN_MEMORY if is_memory else ())):
        if found := re.search(wording, text, re.IGNORECASE):
            return f"“{shortened(found[0], _MOST_QUOTED)}”"
    return ""
