"""`pending`: a line calls work open, and a commit has closed it, or its own entry says so."""

import re
from collections.abc import Iterator

from memtend.core.finding import Finding, Reason, reasons
from memtend.core.language.likeness import MOST, share, terms_of
from memtend.core.project.patches import Commit
from memtend.core.project.project_history import cite
from memtend.core.text.blocks import LABEL
from memtend.core.text.document import Document
from memtend.core.text.excerpts import excerpt
from memtend.core.text.ref import Ref
from memtend.core.text.sentences import CLAUSE_END
from memtend.core.text.statements import Statement
from memtend.core.text.status_words import (
    final_status,
    says_done,
    says_open,
    tells_of_past,
    without_status,
)
from memtend.core.truth.current import current_statements, listed_entry, parts_of
from memtend.core.truth.doubts import doubt
from memtend.core.truth.inquiry import Inquiry, describe_age

_NUMBER = re.compile(r"(?<![\w&/])#(\d{1,6})\b")
# As GitHub and GitLab read a message. “Does not fix” and “partly fixes” close nothing for us.
_CLOSES = re.compile(
    r"(?i)(?<!not )(?<!n't )(?<!ly )(?<![\w-])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+)\b"
)
_MERGES = re.compile(r"^Merge pull request #(\d+)\b|\(#(\d+)\)$")
# The words before a number that show it to be the tracker's, or else a list's own.
_OF_TRACKER = re.compile(
    r"(?i)(?:\b(?:prs?|mrs?|pull request|issues?|ticket)|(?:blocked|waiting|depends) (?:on|by|for)"
    r"|awaiting)[\s*_(\[]*$"
)
_OF_LIST = re.compile(
    r"(?i)(?:^|\b(?:to-?do|task|item|step|finding|point|idea|option|rule|priority|question|phase))"
    r"[\W_]*$"
)
_IS = re.compile(r"[*_]* (?:is|remains|stays)\b")
_FEWEST_TERMS = 2


def pending_findings(inquiry: Inquiry) -> Iterator[Finding]:
    yield from _closed_by_commits(inquiry)
    yield from _summaries_left_behind(inquiry)


def _closed_by_commits(inquiry: Inquiry) -> Iterator[Finding]:
    docs = [doc for doc in inquiry.documents if _NUMBER.search(doc.text)]
    if not docs or inquiry.history is None:
        return
    closers: dict[str, Commit] = {}
    mergers: dict[str, Commit] = {}
    for commit in reversed(inquiry.history.commits):
        closers |= dict.fromkeys(_CLOSES.findall(commit.message), commit)
        if merge := _MERGES.search(commit.subject):
            mergers[merge[1] or merge[2]] = commit
    for doc in docs:
        if not (closers.keys() | mergers.keys()).isdisjoint(_NUMBER.findall(doc.text)):
            for statement in current_statements(inquiry.view, doc):
                yield from _closed_in(inquiry, doc, statement, closers, mergers)


def _closed_in(
    inquiry: Inquiry,
    doc: Document,
    statement: Statement,
    closers: dict[str, Commit],
    mergers: dict[str, Commit],
) -> Iterator[Finding]:
    for ref, number, is_of_tracker in _open_numbers(doc, statement):
        commit = closers.get(number) or (mergers.get(number) if is_of_tracker else None)
        age = inquiry.age(statement) if commit else None
        # Where only the file's date is known, the line may well be older than the commit.
        if commit and age and (inquiry.is_after(commit, age) or not age.exact):
            how = "closed" if number in closers else "merged"
            closing = next(
                (line for line in commit.message.split("\n") if f"#{number}" in line), ""
            )
            shown = () if closing == commit.subject else (f"  {excerpt(closing, 200)}",)
            why = Reason(f"#{number} was {how} by {cite(commit)}", lines=shown)
            message = f"#{number} is called open, and has been {how}"
            yield doubt(
                inquiry.view, "pending", ref, message, (why, Reason(describe_age(age))), commit.id
            )
            return


def _open_numbers(doc: Document, statement: Statement) -> Iterator[tuple[Ref, str, bool]]:
    """Yield each `#N` that is called open: its words, its number, and if it is the tracker's."""
    fact = statement.fact
    if "#" not in statement.text or (fact and (fact.is_ticked or fact.block.kind == "code")):
        return
    is_unticked = fact is not None and "[ ]" in fact.lead
    for part in parts_of(doc, statement):
        if says_done(part.words) or tells_of_past(part.words):
            continue
        for clause in CLAUSE_END.split(part.words):
            for found in _NUMBER.finditer(clause) if is_unticked or says_open(clause) else ():
                before, after = clause[: found.start()], clause[found.end() :]
                is_subject = not before.strip("*_ ") and _IS.match(after)
                if _OF_TRACKER.search(before):
                    yield part, found[1], True
                elif is_subject or not _OF_LIST.search(before):
                    yield part, found[1], False


def _summaries_left_behind(inquiry: Inquiry) -> Iterator[Finding]:
    """A description or an index row has stayed as it was, while its entry moved on."""
    view = inquiry.view
    for doc in inquiry.documents:
        if not (doc.dialect.listing or says_open(doc.field("description"))):
            continue
        if doc.dialect.listing and not any(map(says_open, doc.lines)):
            continue
        for summary in current_statements(view, doc):
            if summary.kind not in ("field", "index row") or not says_open(summary.text):
                continue
            entry = view.optional_document(listed_entry(view, doc, summary))
            if entry and not entry.dialect.listing:
                yield from _against_entry(inquiry, doc, summary, entry)


def _against_entry(
    inquiry: Inquiry, doc: Document, summary: Statement, entry: Document
) -> Iterator[Finding]:
    for ref in parts_of(doc, summary):
        if not says_open(ref.words) or says_done(ref.words):
            continue
        if outcome := _outcome_of(ref.words, entry):
            said = f"{entry.path}:{outcome.line} says “{excerpt(outcome.text, 160)}”"
            what = "description" if summary.kind == "field" else "index row"
            message = f"Its {what} calls open what {entry.title} says is done"
            yield doubt(inquiry.view, "pending", ref, message, reasons(said), outcome.text)
            return


def _outcome_of(open_work: str, entry: Document) -> Statement | None:
    """Find where an entry says that this work is done: in its status, or in the same words."""
    clauses = filter(says_open, re.split(r"[;,]| [—–-] |\. ", open_work))
    topics = [terms_of(without_status(clause)) for clause in clauses]
    topics = [topic for topic in topics if len(topic) >= _FEWEST_TERMS]
    for statement in entry.statements:
        if statement.fact is None or statement.is_past or statement.fact.block.kind == "code":
            continue
        if not statement.headings and _is_final_status(statement.text):
            return statement
        for clause in CLAUSE_END.split(statement.text):
            is_done = says_done(clause) and not says_open(clause)
            if is_done and any(share(topic, terms_of(clause)) >= MOST for topic in topics):
                return statement
    return None


def _is_final_status(text: str) -> bool:
    label = LABEL.match(text)
    if label is None or (label[1] or label[2]).lower() != "status":
        return False
    return bool(final_status(re.split(r"[.;,(—]", text[label.end() :])[0]))
