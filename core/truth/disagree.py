"""`disagree`: two lines that cannot both be true, however far apart and however worded.

`conflicts.py` finds the pairs that agree in all but one word. They keep the rule id `conflict`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from memtend.core.language.claims import numbered_things
from memtend.core.text import status_words
from memtend.core.truth.code_names import names_in
from memtend.core.truth.inquiry import Inquiry
from memtend.core.truth.passages import Passage
from memtend.core.truth.suspect import Suspect, place_of

# A small number after a noun says which one, as in “shelf 2 holds”, so it needs a word that counts.
_COUNT = re.compile(
    r"(?:^|[(:*—,] ?|\b(?:has|have|all|of|with|about|are|is|now|runs?|contains?|holds?) "
    r"|(?<= )(?=\d{3}|\d,))(?<!\d[,:])(\d{1,3}(?:,\d{3})+|\d+)\+? ((?:[a-z]+ )??[a-z]{3,}s)\b",
    re.IGNORECASE,
)
_VERSION = re.compile(
    r"\b([A-Z][A-Za-z]{1,20}(?:\.js)?)[ @](?:version |v)?(\d+(?:\.\d+)*)(?![\w:/%-]|,\d)"
)
# A value follows a verb, a colon or `port`. After any other noun, a number says which one.
_FIGURE = re.compile(
    r"(?:\b(?:is|are|of|to|at|after|every|port)|[:=]) [*`]*(\d+(?:[.,]\d+)*)(?![\w:/-])", re.I
)
_AS_OF_THEN = re.compile(
    r"\b(?:19|20)\d\d\b|→|->|[≥≤<>]|\b(?:from|since|until|least|most|or later|vs)\b"
)
_ALWAYS = re.compile(r"\b(?:always|must(?! not| never))[*_]* (\w+)", re.IGNORECASE)
_NEVER = re.compile(r"\b(?:never|don't|do not|must not)[*_]* (\w+)", re.IGNORECASE)
_EMPHATIC = frozenset({"alwai", "never", "not", "don", "must", "avoid"})  # As stems.
# A project uses one of each. Only names that are no ordinary words are listed.
_RIVALS = (
    ("npm", "pnpm", "yarn", "bun"),
    ("poetry", "uv", "pipenv", "pdm"),
    ("jest", "vitest", "mocha"),
    ("webpack", "vite", "parcel"),
    ("maven", "gradle"),
)
# These are numbered without a dot too.
_VERSIONED = frozenset(
    "node node.js python java jdk ruby php go rust react vue angular svelte next.js django rails "  # noqa: SIM905
    "postgres postgresql mysql redis typescript tailwind ubuntu debian".split()
)
_USING = r"(?:`|\b(?:uses?|using|with|run|manager(?: is|:)) [*`]*)"
# These measure any number of things, so two figures of one are not two counts of the same.
_MEASURES = (
    *("milliseconds", "seconds", "minutes", "hours", "days", "weeks", "months", "years", "times"),
    *("bytes", "characters", "chars", "pixels", "tokens", "words"),
)
_MOST_VALUES = 2  # More values of one thing are a series.

Found = tuple[Passage, Passage, str]  # Two passages, and what they differ in.


def disagree_suspects(inquiry: Inquiry) -> Iterator[Suspect]:
    claims = [one for one in inquiry.passages if one.kind != "code"]
    found = [
        *_two_counts(inquiry, claims),
        *_two_versions(claims),
        *_two_figures(inquiry, claims),
        *_two_tools(inquiry, claims),
        *_always_and_never(inquiry),
        *_removed_yet_advised(inquiry, claims),
    ]
    for one, other, difference in found:
        are_both_rules = inquiry.is_instruction(one) and inquiry.is_instruction(other)
        if (one.path != other.path or one.rows != other.rows) and not are_both_rules:
            yield _suspect(inquiry, one, other, difference)


def _suspect(inquiry: Inquiry, one: Passage, other: Passage, difference: str) -> Suspect:
    """The line that is likelier to be wrong comes first: the memory, or else the older."""
    older, newer = sorted(
        (one, other), key=lambda p: (inquiry.is_instruction(p), inquiry.age(p).time)
    )
    evidence = [
        f"{inquiry.view.name_of(p.path)}:{p.line}: {inquiry.describe_age(inquiry.age(p))}"
        for p in (older, newer)
    ]
    places = (place_of(older), place_of(newer))
    return Suspect("disagree", difference, places, tuple(evidence), 0.7, newer.text)


def _two_counts(inquiry: Inquiry, passages: list[Passage]) -> Iterator[Found]:
    """Such as “1,567 tests” and “2,129 tests”, of the same thing."""
    by_unit: dict[str, list[tuple[str, Passage]]] = defaultdict(list)
    for passage in passages:
        for number, unit in _COUNT.findall(passage.text) if _is_of_now(passage) else ():
            by_unit[unit].append((number, passage))
    for unit, counts in by_unit.items():
        if not 2 <= len(counts) <= 30:
            continue
        for at, (number, one) in enumerate(counts):
            for other_number, other in counts[at + 1 :]:
                a, b = (int(text.replace(",", "")) for text in (number, other_number))
                # A large count that only these two lines give is of the whole project.
                is_total = (
                    min(a, b) >= 100
                    and unit.lower() not in _MEASURES
                    and max(a, b) < 3 * min(a, b)
                    and len({n for n, _ in counts}) == 2
                )
                is_alike = inquiry.similarity(one.text, other.text) >= 0.6
                if a != b and _same_setting(inquiry, one, other) and (is_total or is_alike):
                    yield one, other, f"Two counts of {unit}: {number} and {other_number}"


def _two_versions(passages: list[Passage]) -> Iterator[Found]:
    """Such as “Node 18” and “Node 22”. A fuller number, as 18.2 is to 18, agrees."""
    by_name: dict[str, dict[str, Passage]] = defaultdict(dict)
    for passage in passages:
        for name, version in _VERSION.findall(passage.text):
            if name.lower() in _VERSIONED or "." in version:
                by_name[name].setdefault(version, passage)
    for name, versions in by_name.items():
        if len(versions) != _MOST_VALUES or name.lower() in numbered_things():
            continue
        (a, one), (b, other) = versions.items()
        agree = f"{a}.".startswith(f"{b}.") or f"{b}.".startswith(f"{a}.")
        are_siblings = one.path == other.path and one.above == other.above
        if not (agree or are_siblings) and _is_of_now(one) and _is_of_now(other):
            yield one, other, f"Two versions of {name}: {a} and {b}"


def _two_figures(inquiry: Inquiry, passages: list[Passage]) -> Iterator[Found]:
    """Such as “The upload limit is 10 MB” and “… is 25 MB”: the same words, but for one figure."""
    by_words: dict[frozenset[str], dict[str, Passage]] = defaultdict(dict)
    for passage in passages:
        figures = _FIGURE.findall(passage.text)
        if len(figures) == 1 and passage.kind != "heading" and _is_of_now(passage):
            rest = _FIGURE.sub(" ", passage.text)
            if not any(map(str.isdigit, rest)) and len(terms := inquiry.terms(rest)) >= 3:
                by_words[terms].setdefault(figures[0], passage)
    for values in by_words.values():
        if len(values) == _MOST_VALUES:
            (a, one), (b, other) = values.items()
            # A port under Staging does not contradict a port under Production.
            leads = {passage.above[-1] for passage in (one, other) if passage.above}
            if len(leads) < 2 and _same_setting(inquiry, one, other):
                yield one, other, f"Two values of one thing: {a} and {b}"


def _two_tools(inquiry: Inquiry, passages: list[Passage]) -> Iterator[Found]:
    """Such as `npm test` and “use pnpm”. Three tools are a survey, unless a rule names just one."""
    # A line that says which tool to use shows the difference better than one with a command.
    in_order = sorted(passages, key=lambda passage: "use" not in passage.text.lower())
    for rivals in _RIVALS:
        users: dict[str, Passage] = {}
        ruled: dict[str, Passage] = {}
        for passage in in_order:
            if tool := _tool_used(passage.text.lower(), rivals):
                users.setdefault(tool, passage)
                if inquiry.is_instruction(passage):
                    ruled.setdefault(tool, passage)
        if len(ruled) == 1:
            pairs = [(user, *ruled.items()) for user in users.items() if user[0] not in ruled]
        else:
            pairs = [tuple(users.items())] if len(users) == _MOST_VALUES else []
        for (a, one), (b, other) in pairs:
            yield one, other, f"Both {a} and {b} are said to be used"


def _tool_used(text: str, rivals: tuple[str, ...]) -> str:
    """The one of these that a text says to use. It may name another only to rule it out."""
    if not any(name in text for name in rivals):
        return ""
    name = rf"({'|'.join(rivals)})(?![\w/-]|\.\w)"
    found = re.search(rf"{_USING}{name}(?! (?:i|install|add) -g| publish)", text)
    if not found:
        return ""
    before = text[: found.start(1)]
    if status_words.tells_of_past(before) or status_words.is_denial(before):
        return ""
    is_alone = set(re.findall(rf"(?<![\w./-]){name}", text)) == {found[1]}
    return found[1] if is_alone or re.search(r"\b(?:not|never|instead)\b", text) else ""


def _always_and_never(inquiry: Inquiry) -> Iterator[Found]:
    for pair in inquiry.alike_pairs:
        for one, other in (pair, pair[::-1]):
            always, never = _ALWAYS.search(one.text), _NEVER.search(other.text)
            if not (always and never and always[1].lower() == never[1].lower()):
                continue
            if _NEVER.search(one.text) or _ALWAYS.search(other.text):
                continue
            mine, theirs = (inquiry.terms(passage.text) - _EMPHATIC for passage in pair)
            # “Always use tabs” and “Never use spaces” agree: each has a word that the other lacks.
            if min(len(mine), len(theirs)) > 1 and (mine <= theirs or theirs <= mine):
                yield one, other, "One line says always, and another never"


def _removed_yet_advised(inquiry: Inquiry, passages: list[Passage]) -> Iterator[Found]:
    removed: dict[str, Passage] = {}
    for passage in filter(lambda one: status_words.says_removed(one.text), passages):
        for name in _removed_names(passage.text):
            if not inquiry.project_has(name):
                removed.setdefault(name, passage)
    named = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, removed))})(?![\w-])")
    for passage in passages if removed else ():
        found = named.search(passage.text)
        if found and not any(map(status_words.tells_of_past, (passage.text, *passage.above[-1:]))):
            yield passage, removed[found[0]], f"{found[0]} is said to be removed, and still named"


def _removed_names(text: str) -> Iterator[str]:
    """The names that a text says were removed. In “removed from X”, X is still there."""
    gone = "(?:removed|deleted|dropped|retired)"
    for name in names_in(text):
        if name.kind in ("path", "symbol"):
            named = rf"[`*]*{re.escape(name.text)}(?:\(\))?[`*]*"
            verb = r"(?: (?:was|is|has been|got|were))?(?: \w+ly| now)?"
            passive = rf"{named}(?: \w+)?:?{verb} (?:{gone}|no longer exists)"
            active = rf"\b{gone}:? (?:the )?{named}(?! from)"
            if re.search(f"{passive}|{active}", text, re.IGNORECASE):
                yield name.text


def _is_of_now(passage: Passage) -> bool:
    """Whether its numbers are meant as today's, and not as a record, a limit or a change."""
    is_dated = passage.fact is not None and passage.fact.date is not None
    return not (
        is_dated or _AS_OF_THEN.search(passage.text) or status_words.tells_of_past(passage.text)
    )


def _same_setting(inquiry: Inquiry, one: Passage, other: Passage) -> bool:
    """Items of one list, rows, and lines that name different things are about two things."""
    if any(p.fact and p.fact.block.kind == "row" for p in (one, other)):
        return False
    if one.path == other.path and one.above == other.above and one.kind == other.kind:
        return False
    mine, theirs = (
        {n.text for n in names_in(p.text) if n.kind in ("path", "symbol")} for p in (one, other)
    )
    if mine != theirs:
        return False
    loaded = [*inquiry.view.layout.always_loaded(inquiry.view), *inquiry.view.instructions]
    return (
        one.path in loaded
        or other.path in loaded
        or one.path == other.path
        or len(inquiry.terms(one.text)) > 3
    )
