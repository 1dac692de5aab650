"""What is about a subject, and so goes whole: a file, a section, a row or a statement."""

import re
from collections.abc import Sequence

from memtend.core.language.name_matches import Span
from memtend.core.language.word_lists import TITLES
from memtend.core.purge.subject import Subject
from memtend.core.text.blocks import LABEL, cells
from memtend.core.text.document import Document, Section
from memtend.core.text.facts import Fact, stamp_of
from memtend.core.text.index_rows import rows_of
from memtend.core.text.links import Link
from memtend.core.text.names import is_markdown, stem, words

_COPY = re.compile(r"(-history| \d+| ?\(.*conflict.*\)|\.sync-conflict-.*|\.refs\.yml)$", re.I)
_LONGEST_STATEMENT = 200  # In characters. A longer one is likely to say other things too.
_NEXT_SENTENCE = re.compile(r"[.!?;][*_)\"”]*\s+\S|[。！？]\s*\w")
_PREDICATE = re.compile(r"[*_`\]]*(['’]s)? [^\W\d]")
_VERBS = (
    "is|isn't|was|wasn't|has|hasn't|had|does|doesn't|did|didn't|will|won't|would|can|can't|cannot"
    "|could|may|might|must|should|says|said|told|lives|works|likes|loves|hates|prefers|wants|owes"
    "|owns|needs|keeps|knows|asks|gets|goes|comes|takes|makes|thinks|speaks|pays|teaches|manages"
    "|rang|met|got|went|came|took|made|sent|gave|wrote|left|paid|bought|sold|lent|brought|became"
    "|never|always|now|still|also|only|just|often|usually|no longer"
)
# What follows a name that is surely the subject: a verb, a possessive, or the end of a label.
_SURE_PREDICATE = re.compile(
    r"[*_`\]]*(\s*\([^()]*\))?(\s*[:：—–→.]|\s+-\s|\s*$|['’]s? |[はが的是]"
    r"| [a-z]{2,}s (a|an|the|his|her|their|my|our|me|us)\b"
    rf"| ({_VERBS})\b| [a-z]{{2,}}ed(\W*$| (\d|[A-Z]|(a|an|the|to|about|on|at|in|for|me|us)\b)))"
)
_PLAIN_LABEL = re.compile(r"\w[^A-Z_]*")  # Not the name of something, as `SyncJob` is.
_RELATIONS = (
    "wife|husband|partner|spouse|ex|son|daughter|child|children|kid|baby|mother|father|mum|mom|dad"
    "|parent|brother|sister|aunt|uncle|cousin|family|friend|neighbou?r|boss|manager|colleague"
    "|assistant|team|client|doctor|lawyer|landlord"
)
_SOMEONE_ELSE = re.compile(
    r"[*_`\]]*(\s*\([^()]*\))?\s*([,&+/、]|(and|or|vs|with)\b)"
    rf"|[*_`\]]*['’]s? ([a-z-]+ )?({_RELATIONS})s?\b"
)
# The parts that an entry has whatever its subject.
_USUAL_SECTIONS = ("facts", "history", "notes", "observations", "relations")


def bears_name(doc: Document, subject: Subject) -> bool:
    """Tell whether this is named as the subject's entry, or as a copy, history or pointer of it."""
    if doc.dialect.listing:
        return False
    if subject.is_called(_COPY.sub("", stem(doc.path))):
        return True
    if not is_markdown(doc.path):
        return False
    pointer = re.fullmatch(r"Merged into (\S+) \(.*\)", doc.text.strip())
    return subject.is_called(stem(pointer[1]) if pointer else doc.title)


def is_own(doc: Document, subject: Subject) -> bool:
    """Tell whether all of a file is the subject's: it bears their name, and has no other part."""
    if not bears_name(doc, subject):
        return False
    if not is_markdown(doc.path):
        return True
    is_named = subject.is_called(_COPY.sub("", stem(doc.path)))
    parts = [section for section in doc.sections if section.level == 1]
    theirs = [part for part in parts if subject.is_called(part.title)]
    if len(parts) > 1 and len(theirs) < len(parts):
        return is_named and not theirs  # Then its top headings are topics, and not owners.
    has_preface = bool(theirs and doc.facts) and doc.facts[0].block.start < theirs[0].start
    return is_named or not (has_preface or _only_opens_with_name(doc, subject))


def _only_opens_with_name(doc: Document, subject: Subject) -> bool:
    """Tell whether a file such as `meeting.md` has the name as its one title, over other topics."""
    if sum(section.level == 1 for section in doc.sections) != 1 or doc.key_path("name"):
        return False
    name_words = {word for name in subject.names for word in words(name.text)}
    lower = (section for section in doc.sections if section.level > 1)
    has_topics = any(not any(map(section.named, _USUAL_SECTIONS)) for section in lower)
    return has_topics and name_words.isdisjoint(words(stem(doc.path).replace("_", " ")))


def is_own_part(doc: Document, section: Section, subject: Subject) -> bool:
    """Tell whether a section is their entry within a file: it has their name as a top heading."""
    is_top = section.level == 1 and not doc.dialect.listing
    return is_top and subject.is_called(section.title) and not _only_opens_with_name(doc, subject)


def is_own_row(doc: Document, fact: Fact, subject: Subject, theirs: Sequence[Link]) -> bool:
    """Tell whether it is their row, in a table or an index. `theirs` link to their entry."""
    block = fact.block
    is_named = block.kind == "row" and subject.is_called(cells(doc.lines[block.start])[0])
    if not doc.dialect.listing:
        return is_named
    own = [link for link in theirs if link.row == block.start]
    if any(row.is_alone and (row.start, row.end) == block[1:3] for row in rows_of(doc, own)):
        return True
    others = (link for link in doc.links if link.row == block.start and link not in own)
    return is_named and not rows_of(doc, others)  # Else it is the row of a namesake's file.


def is_about(doc: Document, fact: Fact, columns: Span) -> bool:
    """Tell whether a statement is about the name at these columns of its first line.

    It is if it is one short sentence, dated or a bullet, whose subject is that name alone.
    """
    is_statement = fact.block.kind == "item" or (fact.block.kind == "paragraph" and fact.date)
    if not is_statement or len(fact.text) > _LONGEST_STATEMENT:
        return False
    if fact.lead.lstrip(" \t>")[:1].isdigit() and not fact.date:
        return False  # A step belongs to its procedure.
    if doc.dialect.listing and any(link.row == fact.block.start for link in doc.links):
        return False  # It is another entry's row.
    first, *others = doc.lines_of(fact.block)
    rest = " ".join([first[columns[1] :], *others])
    if _SOMEONE_ELSE.match(rest) or _NEXT_SENTENCE.search(rest):
        return False
    if not _SURE_PREDICATE.match(rest):
        return False  # The name may be part of another, as in “Ann Lee Prize entries close”.
    lead = first[len(fact.lead) : columns[0]]
    label = LABEL.match(_without_stamp(lead))
    if label and not (_PREDICATE.match(rest) and _PLAIN_LABEL.fullmatch(label[1] or label[2])):
        return False  # `Host: Ann Lee` is about something else, which has a host.
    return opens_with(lead)


def opens_with(lead: str) -> bool:
    """Tell whether what follows `lead` opens a statement: only a stamp, label or title precedes."""
    lead = _without_stamp(lead)
    if label := LABEL.match(lead):
        lead = lead[label.end() :]
    return "(" not in lead and TITLES.issuperset(words(lead))


def _without_stamp(lead: str) -> str:
    stamp = stamp_of(lead)
    return lead[stamp.end() :] if stamp else lead
