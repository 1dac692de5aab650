"""`repeat`: a sentence that stands twice. `duplicate-fact`: a whole fact in two entries."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from memtend.core.language.analyzer import content_terms
from memtend.core.language.claims import gist
from memtend.core.text import status_words
from memtend.core.text.excerpts import excerpt
from memtend.core.text.sentences import ends_in_colon
from memtend.core.truth.code_names import names_in
from memtend.core.truth.comparable import quoted, standalone_facts
from memtend.core.truth.duplicate_entries import is_marked_distinct
from memtend.core.truth.inquiry import Inquiry
from memtend.core.truth.passages import Passage
from memtend.core.truth.suspect import Suspect, place_of

Pair = tuple[Passage, Passage]

_CODE_OR_PATH = re.compile(r"`[^`]*`|\S*[/\\]\S+\.\w+|\[\[.*?\]\]|\[.*?\]\(.*?\)|→ ?\S+")
_NUMBER = re.compile(r"(?<![\w:])\d+(?:[.,]\d+)*")
_MACHINE_READ = re.compile(r"[\w.-]+::\s|\{\{.*\}\}$")  # A property, or an embed.
_CODE = re.compile(r"`[^`]+`")
_LABEL = re.compile(r"[*_]*(\w+(?: \w+)?)[*_]*:[*_]* ")
_LEAST_WORDS = 4
_LEAST_BETWEEN_TOPICS = 0.5  # Similarity. A loose repeat is worth a question only if always loaded.
_LEAST_CONTAINED = 0.7  # Of the shorter one. Below it, each has something of its own to say.
_MOST_PER_PAIR_OF_FILES = 2
_MANY = 4  # So many repeats between two files are asked about together.


def repeat_suspects(inquiry: Inquiry) -> Iterator[Suspect]:
    pairs = [pair for pair in inquiry.alike_pairs if _says_the_same(inquiry, *pair)]
    twins = defaultdict(list)
    for one, other in pairs:
        twins[id(one)].append(other)
        twins[id(other)].append(one)
    by_files: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for one, other in pairs:
        # What stands in more places than a few is a refrain, such as a line of a template.
        if max(len(twins[id(one)]), len(twins[id(other)])) <= 2:
            by_files[one.path, other.path].append((one, other))
    for (path, other_path), group in by_files.items():
        docs = group[0][0].doc, group[0][1].doc
        if path != other_path and is_marked_distinct(inquiry.view, *docs):
            continue
        whole = [p for p in group if len(twins[id(p[0])]) == 1 and _is_duplicate_fact(inquiry, *p)]
        yield from map(_duplicate_fact, whole[:_MOST_PER_PAIR_OF_FILES])
        rest = [_copy_first(inquiry, *pair) for pair in group if pair not in whole]
        rest = [pair for pair in rest if _has_one_subject(*pair)]
        if len(rest) >= _MANY and len({copy.path for copy, _ in rest}) == 1:
            yield _many_repeats(rest)
        else:
            yield from (_repeat(inquiry, *pair) for pair in rest)


def _says_the_same(inquiry: Inquiry, one: Passage, other: Passage) -> bool:
    """An index row and a description repeat their entry on purpose, and so are left out."""
    if one.kind != "statement" or other.kind != "statement":
        return False
    if inquiry.is_instruction(one) or inquiry.is_instruction(other):
        return False  # See `copies.py`.
    if any(ends_in_colon(p.text) or status_words.says_removed(p.text) for p in (one, other)):
        return False
    if any(_MACHINE_READ.match(p.text) for p in (one, other)) or _are_one_field(one, other):
        return False
    shared_words = _own_words(one.text) & _own_words(other.text)
    if gist(one.text) == gist(other.text):
        return len(gist(one.text)) >= _LEAST_WORDS and len(shared_words) >= _LEAST_WORDS - 1
    if any(p.fact and p.fact.block.kind == "row" for p in (one, other)):
        return False
    if len(shared_words) < _LEAST_WORDS or status_words.is_denial(
        one.text
    ) != status_words.is_denial(other.text):
        return False
    if differ_in_details(one.text, other.text):
        return False
    loaded = inquiry.view.layout.always_loaded(inquiry.view)
    is_costly = one.path in loaded or other.path in loaded
    if not is_costly and inquiry.similarity(one.text, other.text) < _LEAST_BETWEEN_TOPICS:
        return False
    mine, theirs = inquiry.terms(one.text), inquiry.terms(other.text)
    shorter = min(sum(map(inquiry.weight, terms)) for terms in (mine, theirs))
    contained = sum(map(inquiry.weight, mine & theirs)) / shorter
    are_siblings = one.path == other.path and one.above == other.above
    is_of_another = one.text.split()[0] != other.text.split()[0]
    if are_siblings and (is_of_another or _each_has_its_own(_CODE.findall, one.text, other.text)):
        return False  # Items of one list are often alike in all but what they are about.
    return contained >= (0.9 if are_siblings else _LEAST_CONTAINED)


def differ_in_details(one: str, other: str) -> bool:
    """Whether each text has a number, or a name in code, that the other lacks."""
    return any(_each_has_its_own(find, one, other) for find in (_NUMBER.findall, _ids))


def _each_has_its_own(find: Callable[[str], list[str]], one: str, other: str) -> bool:
    mine, theirs = set(find(one)), set(find(other))
    return bool(mine - theirs and theirs - mine)


def _are_one_field(one: Passage, other: Passage) -> bool:
    """Where each section of a file fills in `Effort: …`, each such line is about its section."""
    if one.path != other.path or one.above == other.above:
        return False
    mine, theirs = _LABEL.match(one.text), _LABEL.match(other.text)
    return bool(mine and theirs and mine[1] == theirs[1])


def _own_words(text: str) -> set[str]:
    """A text's terms, without code, paths, links and numbers."""
    return {term for term in content_terms(_CODE_OR_PATH.sub(" ", text)) if not term.isdigit()}


def _ids(text: str) -> list[str]:
    names = (name for name in names_in(text) if name.kind in ("path", "symbol"))
    return [name.text.rpartition("/")[2] for name in names]


def _has_one_subject(one: Passage, other: Passage) -> bool:
    """“Prefers email to calls” may be true of two people, or under two headings."""
    if one.path == other.path and one.above == other.above:
        return True
    terms = content_terms(one.text)
    names_it = (
        one.text.startswith("The ") or _ids(one.text) or status_words.is_standing_rule(one.text)
    )
    is_dated = one.fact is not None and one.fact.date is not None
    return len(terms) >= (8 if is_dated else 6) or bool(names_it)


def _is_duplicate_fact(inquiry: Inquiry, one: Passage, other: Passage) -> bool:
    """Whether two entries have the same whole fact, and that fact names its subject."""
    loaded = inquiry.view.layout.always_loaded(inquiry.view)
    terms = gist(one.text)
    if one.path == other.path or terms != gist(other.text):
        return False
    for passage in (one, other):
        if passage.path in loaded or passage.doc.dialect.listing or not passage.fact:
            return False
        if passage.text != passage.fact.text or passage.fact not in standalone_facts(passage.doc):
            return False
    if any(link.row == one.rows.start for link in one.doc.links):
        return False
    titles = content_terms(f"{one.doc.title} {other.doc.title}")
    return len(terms) >= 8 or one.text.startswith("The ") or terms[0] in titles


def _duplicate_fact(pair: Pair) -> Suspect:
    one, other = pair
    assert one.fact is not None
    return Suspect(
        "duplicate-fact",
        f"{quoted(one.fact)} is in both {one.doc.title} and {other.doc.title}.",
        (place_of(one), place_of(other)),
        (),
        0.4,
        "\0".join((other.path, *gist(one.text))),
    )


def _copy_first(inquiry: Inquiry, one: Passage, other: Passage) -> Pair:
    """The copy is the one that is not always loaded; else the newer; else the second."""
    loaded = inquiry.view.layout.always_loaded(inquiry.view)
    kept, copy = sorted((one, other), key=lambda p: (p.path not in loaded, inquiry.age(p).time))
    return copy, kept


def _repeat(inquiry: Inquiry, copy: Passage, kept: Passage) -> Suspect:
    return Suspect(
        "repeat",
        f"“{excerpt(copy.text, 80)}” is said twice",
        (place_of(copy), place_of(kept)),
        (),
        0.3 + 0.15 * inquiry.similarity(copy.text, kept.text),
        kept.text,
    )


def _many_repeats(pairs: list[Pair]) -> Suspect:
    """Its places are each copy, and then what that repeats."""
    copy, kept = pairs[0]
    where = "stand there twice" if copy.path == kept.path else f"are also in {kept.path}"
    return Suspect(
        "repeat",
        f"{len(pairs)} lines of {copy.path} {where}",
        tuple(place_of(passage) for pair in pairs for passage in pair),
        (),
        0.45,
        "\0".join(copy.text for copy, _ in pairs),
    )
