"""Telling credentials from other text, and hiding them.

No library fits. detect-secrets scans source files, knows no cards and needs an HTTP client; the
scrubbers for prompts are young, or are after personal data, which a memory is meant to hold. We
need spans, prose ("the password is …"), no false alarms on hashes, and a whole store in a second.

For that speed, each finder looks for a literal cue first, and runs its pattern only there. Every
repeat is bounded or cannot backtrack. Patterns compile on first use, in `re`'s own cache.
"""

import re
from collections.abc import Iterable, Iterator
from string import ascii_letters, ascii_uppercase, digits
from typing import AnyStr, NamedTuple

from memtend.core.text.encoding import decode

BULLET = "•"

_RUNS = bytes.maketrans((ascii_letters + digits + "_-").encode(), b"a" * 64)
_FIGURES = bytes.maketrans((ascii_uppercase + digits + "-").encode(), b"A" * 26 + b"0" * 10 + b" ")
_KEY = r"""(?ax)(?:(?<![\w-])|(?<=/bot))(?:
    (?:AKIA|ASIA)[A-Z2-7]{16}\b | AIza[\w-]{35} | GOCSPX-[\w-]{24,} | ya29\.[\w-]{30,}
  | gh[pousr]_[^\W_]{30,} | github_pat_\w{40,} | gl(?:pat|rt|dt)-[\w-]{20,}
  | sk-(?=[\w-]{0,80}[^\W_]{16})[\w-]{20,} | [sr]k_(?:live|test)_[^\W_]{16,}
  | (?:whsec|npm|hf|gsk|r8|ntn|sbp|shpat|shpss|dop_v1|lin_api)_[^\W_]{30,}
  | (?:xai|pplx|nvapi|tvly|pypi|tskey)-(?=[\w-]{0,80}[^\W_]{16})[\w-]{30,}
  | (?:xox[abeprs]|xapp)-\d[\w-]{18,} | SG\.[\w-]{20,24}\.[\w-]{40,} | hvs\.[\w-]{24,}
  | AGE-SECRET-KEY-1\w{50,} | \d{8,10}:AA[\w-]{33} | eyJ[\w-]{8,}+\.eyJ[\w-]{4,}+\.[\w-]{16,}
)"""
_KEY_BODY = (
    r"private key(?: block)?-----(?:\s|\\n|>){0,40}+(?:[a-z-]{4,12}: [^\n]{1,80}\s{1,40}){0,3}"
    r"([a-z0-9+/]{20,}+=*+(?:(?:\s|\\[nr]|>){1,40}+"
    r"(?:[a-z0-9+/=]{20,}+|[a-z0-9+/=]++(?=(?:\s|\\[nr]|>){0,40}(?:=\S{4}[\s>]{1,40})?-----)))*+)"
)
_IN_URL = (
    r"://(?:[^\s:/@]{0,100}:([^\s/]{3,200})@[\w\[]"
    r"|(?:hooks\.slack\.com/services/\w+/\w+|discord\.com/api/webhooks/\d+)/([\w-]{20,}))"
)
_SAYS = (
    r"(?: (?:for|of|to|on|at)(?: [\w.@'/-]{1,40}){1,4}?| \([^()\n]{1,40}\))??[*_`\"']{0,3}"
    r"(?: {0,40}(?:=>|:=|[:=|])| (?:is|are|was|(?:changed|set|reset) to)(?: now| still)?[: ])"
    r"(?:\*\*|__)?[ \t]{0,40}(?:\*\*)?"
)
_VALUE = r"""(?:"([^"\n]{4,200})"|'([^'\n]{4,200})'|`([^`\n]{4,200})`|([^\s"'`|]{4,2000}+))"""
_CODE = r"(?=[a-z-]{0,20}\d)(?:[a-z0-9]{4,6}(?:-[a-z0-9]{4,6}){1,7}|[a-z0-9]{8,16}|\d{4} \d{4})\b"
_ID = r"((?:[a-z]{1,5}[ -]?)?\d[\da-z]{0,15}(?:[ .-]\d{1,6}){0,5}(?: ?[a-d])?)\b"
_NUMBER = r"(?: (?:number|no\.?))?"
_KEY_OWNER = r"(?:api|access|secret|private|licen[cs]e|encryption|signing|master|account)[ _-]?$"
_PLACEHOLDER = (
    r"(?i)^[$%<\[{(~/@\\]\D|^\.+/|^[a-z_][\w.]*[(\[]|<\w+>|\$\{|\{\{|://|xxx|\*\*\*|\.\.\.|[…•]"
    r"|your|example|redacted|placeholder|change.?me|dummy|^(?:my|test|fake)[_-]|(.)\1{7}"
)
_NOT_A_VALUE = (
    r"\d{4}-\d\d(?:-\d\d.*)?|[v^~=<>]*\d+(?:\.[\dx]+)+\S*|[\d,.]+-?[a-z]{1,10}(?:-[a-z]+)*"
    r"|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)+!?|[\w.+-]+@[\w-]+\.[a-z.]+"
    r"|[a-z_.-]+(?:/[\w.-]+)+|\d+(?:[,/-]\d+)+|[A-Za-z_]+=\w*"
    r"|(?i:(?:1password|argon2|sha|aes|base|utf|[hre]s|oauth|pbkdf|ed|u?int)-?\d*(?:id)?(?:-\w+)?)"
)
_STOCK_WORD = r"(?i:pass(?:word|wd)?|pwd|secret|token|root|admin|postgres|api_?key)|[A-Z_]+|-.*"
# By the start of a program's name: the option that its password follows.
_PASSWORD_OPTIONS = {
    b"sshpass": r"-p ?",
    b"mysql": r"-p(?![\s\d]+:|\s|ort\b)",
    b"mariadb": r"-p(?![\s\d]+:|\s|ort\b)",
    b"curl": r"(?:-u ?|--user[ =])[\"']?[^\s:]{1,100}:",
    b"redis-cli": r"-a ",
    b"docker login": r"-p ",
}
_ISSUER = (
    r"4\d{15}(?:\d{3})?|(?:5[1-5]|2[3-6]|22(?=[3-9]|2[1-9])|27(?=[01]|20))\d{14}|3[47]\d{13}"
    r"|(?:6011|65\d\d|64[4-9]\d|62\d\d|35[2-8]\d)\d{12}|3[68]\d{12}"
)
_IBAN_LENGTHS = {
    15: "NO", 16: "BE", 18: "DK FI NL", 19: "SI", 20: "AT BA EE LT LU", 21: "CH HR LI LV",
    22: "BG DE GB GE IE RS", 23: "AE IL", 24: "AD CZ ES PK RO SA SE SK", 25: "PT", 26: "IS TR",
    27: "FR GR IT MC", 28: "AL CY HU PL", 29: "BR EG QA UA", 31: "MT",
}  # fmt: skip


class Secret(NamedTuple):
    kind: str  # With its article, as in “a password”.
    start: int
    end: int


class _Label(NamedTuple):
    """Words that announce a value. `rest` follows the cue, and `before` must lead up to it."""

    cue: bytes
    kind: str
    rest: str
    shortest: int = 0  # If set, the value must also look like a credential.
    before: str = r"(?<![a-z])$"


_GOVERNMENT = "a government id"
_LABELS = (
    _Label(b"pass", "a password", rf"(?:word|wd|phrase){_SAYS}{_VALUE}", 6, ""),
    _Label(b"pass", "a password", rf"={_VALUE}", 6, "_$"),
    _Label(b"--password ", "a password", _VALUE, 6, ""),
    _Label(b"pass", "a PIN", rf"code{_SAYS}[`\"']?(\d{{4,10}})\b"),
    _Label(b"pass", _GOVERNMENT, rf"port{_NUMBER}(?:{_SAYS}| ){_ID}"),
    _Label(b"pin", "a PIN", rf"(?: code| number)?{_SAYS}[`\"']?(\d{{4,8}})(?![\w-]|[.,]\d)"),
    _Label(b"token", "a token", _SAYS + _VALUE, 12, ""),
    _Label(b"secret", "a secret", _SAYS + _VALUE, 8, ""),
    _Label(b"key", "an API key", _SAYS + _VALUE, 10, _KEY_OWNER),
    _Label(b"bearer ", "a token", _VALUE, 16),
    _Label(b"n: basic ", "a password", _VALUE, 12, "authorizatio$"),
    _Label(
        b" code",
        "a recovery code",
        rf"s?{_SAYS}[\s`*-]{{0,20}}({_CODE}(?:[\s,;`*-]{{1,20}}{_CODE}){{0,30}})",
        before="(?:recovery|backup|2fa)$",
    ),
    _Label(b"ssn", _GOVERNMENT, rf"(?:{_SAYS}| ){_ID}"),
    _Label(
        b" number",
        _GOVERNMENT,
        rf"(?:{_SAYS}| ){_ID}",
        before=r"(?:social security|(?:national|social) insurance|driv\S{2,4} licen[cs]e)$",
    ),
    _Label(b" id", _GOVERNMENT, _NUMBER + _SAYS + _ID, before=r"\b(?:national|tax|government)$"),
)


def find_secrets(text: str) -> list[Secret]:
    """In order, and never overlapping. A span covers the value, not the words that announce it."""
    if len(text) < 7 or (len(text) < 16 and text.replace(" ", "").isalpha()):  # As most cells are.
        return []
    data = text.encode("ascii", "replace")  # One byte a character, so that offsets hold.
    lower = data.lower()
    found = [*_keys(text, data), *_enclosed(text, lower), *_numbers(text, data)]
    found += [*_labelled(text, lower), *_in_columns(text, lower), *_in_commands(text, lower)]
    secrets: list[Secret] = []
    for one in sorted(found, key=lambda one: one.start):
        if secrets and one.start < secrets[-1].end:
            secrets[-1] = secrets[-1]._replace(end=max(one.end, secrets[-1].end))
        else:
            secrets.append(one)
    return secrets


def secret_values(text: str) -> list[str]:
    """A text's secrets, line by line and longest first, for `masked` to know in its excerpts."""
    lines = (line for _, start, end in find_secrets(text) for line in text[start:end].split("\n"))
    values = {line.strip("\r\t >-*`") for line in lines}
    return sorted((value for value in values if len(value) > 3), key=len, reverse=True)


def secrets_of(*files: bytes | None) -> list[str]:
    """The secret values in these files, or versions of one."""
    return [value for data in files if data for value in secret_values(decode(data))]


def masked(text: str, known: Iterable[str] = ()) -> str:
    """The text at the same length, with bullets for its secrets.

    An excerpt may have lost what gives a secret away. `known` values are hidden wherever they
    stand, even when cut short by an ellipsis.
    """
    spans = [secret[1:] for secret in find_secrets(text)]
    for value in known:
        spans += [(at, at + len(value)) for at in _each(text, value)]
        if text.endswith("…"):
            cuts = _each(text, value[:3])
            spans += [(at, len(text) - 1) for at in cuts if value.startswith(text[at:-1])]
        if text.startswith("…"):
            ends = (at + 3 for at in _each(text, value[-3:]))
            spans += [(1, end) for end in ends if value.endswith(text[1:end])]
    if not spans:
        return text
    letters = list(text)
    for start, end in spans:
        letters[start:end] = re.sub(r"[^\r\n]", BULLET, text[start:end])
    return "".join(letters)


def _each(text: AnyStr, cue: AnyStr) -> Iterator[int]:
    at = text.find(cue)
    while at >= 0:
        yield at
        at = text.find(cue, at + len(cue))


def _keys(text: str, data: bytes) -> Iterator[Secret]:
    """Keys of known shapes. Each has a long unbroken run, which prose seldom has."""
    runs, end = data.translate(_RUNS), 0
    while (at := runs.find(b"a" * 20, end)) >= 0:
        space = re.compile(r"\s|$").search(text, at)
        start, end = max(at - 60, end), space.end() if space else len(text)
        for found in re.compile(_KEY).finditer(text, start, end):
            if re.search(r"\d|[a-z][A-Z]|^A", found[0]) and not _is_sample(found[0]):
                yield Secret("a token" if found[0][:3] == "eyJ" else "an API key", *found.span())


def _is_sample(key: str) -> bool:
    return bool(re.search(r"(?i)x{5}|your[_-]|example|redacted|placeholder|(.)\1{11}", key))


def _enclosed(text: str, lower: bytes) -> Iterator[Secret]:
    """Private keys, and passwords in URLs."""
    for at in _each(lower, b"private key"):
        if found := re.compile(_KEY_BODY, re.IGNORECASE).match(text, at):
            yield Secret("a private key", *found.span(1))
    for at in _each(lower, b"://"):
        if found := re.compile(_IN_URL).match(text, at):
            value, span = _value(found)
            stock = re.fullmatch(r"(?i)pass(?:word|wd)?|pwd|secret|token|postgres|\w+_\w*\D", value)
            if not re.search(_PLACEHOLDER, value) and (not stock or re.search(r"\d", value)):
                yield Secret("a password" if found[1] else "a token", *span)


def _value(found: re.Match[str]) -> tuple[str, tuple[int, int]]:
    return found[found.lastindex or 0], found.span(found.lastindex or 0)


def _labelled(text: str, lower: bytes) -> Iterator[Secret]:
    for cue, kind, rest, shortest, before in [label for label in _LABELS if label.cue in lower]:
        done = 0
        for at in _each(lower, cue):
            if at < done or not re.search(before, text[max(at - 20, 0) : at].lower()):
                continue
            if not (found := re.compile(rest, re.IGNORECASE).match(text, at + len(cue))):
                continue
            value, (start, end) = _value(found)
            done = end - 100  # A long value is not read again for each cue inside it.
            if shortest:
                value = value if found.lastindex != 4 else _bare(value)
                real = _is_credential(value, kind, shortest, quoted=found.lastindex in (1, 2))
            else:
                dated = re.match(r"\d{4}-\d\d-\d\d\b", value)
                real = not dated and (kind != _GOVERNMENT or len(re.findall(r"\d", value)) > 5)
            if real:
                yield Secret(kind, start, start + len(value))


def _bare(value: str) -> str:
    """Without the sentence's punctuation, or the next parameter of a URL."""
    return re.split(r"[&;][A-Za-z_]{2,30}=|[，。]", value)[0].rstrip(".,;:)}*”’")


def _is_credential(value: str, kind: str, shortest: int, *, quoted: bool = False) -> bool:
    if len(value) < shortest or re.search(_PLACEHOLDER, value) or re.fullmatch(_NOT_A_VALUE, value):
        return False
    if kind == "a password":
        words = re.fullmatch(r"[a-z]+(?:[ -][a-z]+){3,}", value)
        prose = re.search(r"\b(?:in|the|a|is|not|of|to|for|by|be|at|see)\b", value)
        if words and not prose and (quoted or " " not in value):
            return True
        return " " not in value and bool(re.search(r"\d|\w[!@#$%^&*+]", value))
    if not value.isascii() or " " in value or re.fullmatch(r"[a-z]+(?:[_-][a-z]+)*[_-]v?\d", value):
        return False
    mixed = len(re.findall(r"[a-z][A-Z]", value)) * 6 > len(value) > 19
    return mixed or bool(re.search(r"\d", value) and re.search(r"[A-Za-z]", value))


def _in_commands(text: str, lower: bytes) -> Iterator[Secret]:
    """Passwords that are given to a program as an option."""
    for program, option in _PASSWORD_OPTIONS.items():
        for at in _each(lower, program):
            found = re.compile(rf"[^\n|;,`]{{0,300}}? {option}{_VALUE}").match(text, at)
            if found is None:
                continue
            value, (start, _) = _value(found)
            value = value if found.lastindex != 4 else _bare(value)
            if not (re.search(_PLACEHOLDER, value) or re.fullmatch(_STOCK_WORD, value)):
                yield Secret("a password", start, start + len(value))


def _in_columns(text: str, lower: bytes) -> Iterator[Secret]:
    """The cells of a table, under the heading Password."""
    end = 0
    for at in _each(lower, b"| password "):
        rows = re.compile(r" *\|.{0,400}\n *\|[ :|-]+\r?((?:\n *\|.*)+)").match(text, at + 10)
        if rows and at >= end:
            column, end = text.count("|", text.rfind("\n", 0, at) + 1, at), rows.end()
            cell = re.compile(rf"\n *\|(?:[^|\n]*\|){{{column}}}[ `]*([^\s|`]{{1,200}})[ `]*\|")
            for found in cell.finditer(text, *rows.span(1)):
                if _is_credential(found[1], "a password", 6):
                    yield Secret("a password", *found.span(1))


def _numbers(text: str, data: bytes) -> Iterator[Secret]:
    figures = data.translate(_FIGURES)
    for run in re.finditer(rb"0000(?:0{10}| 0000[0 ]{7})[0 ]*", figures):
        card = r"(?<![\w./=#-])(?:\d{14,19}|\d{4}([ -])\d{4,6}\1\d{4,5}(?:\1\d{4})?)(?![\w-]|\.\d)"
        for found in re.compile(card, re.ASCII).finditer(text, run.start(), run.end() + 2):
            if _is_card(re.sub(r"\D", "", found[0])):
                yield Secret("a card number", *found.span())
    for at in _each(figures, b"AA00"):
        size = next((n for n, lands in _IBAN_LENGTHS.items() if text[at : at + 2] in lands), 0)
        iban = re.compile(rf"\b(?:[A-Z0-9] ?){{{max(size - 1, 0)}}}[A-Z0-9]\b").match(text, at)
        if iban and _is_iban(iban[0].replace(" ", "")):
            yield Secret("a bank account number", *iban.span())


def _is_card(number: str) -> bool:
    luhn = sum(sum(divmod(int(d) * (1 + i % 2), 10)) for i, d in enumerate(reversed(number)))
    return luhn % 10 == 0 and bool(re.fullmatch(_ISSUER, number))


def _is_iban(code: str) -> bool:
    return int("".join(str(int(char, 36)) for char in code[4:] + code[:4])) % 97 == 1
