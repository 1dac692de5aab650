"""What in a store should become a skill."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import NamedTuple

from memtend.core.check import CheckContext
from memtend.core.distill.procedures import (
    FLAG,
    FLAG_WORD,
    FactGroup,
    fact_groups,
    of_section,
    unflagged,
)
from memtend.core.finding import Choice, Finding, no_change
from memtend.core.layouts.shared.listed_entries import is_listable
from memtend.core.project.git import Repository
from memtend.core.project.git_process import GitError
from memtend.core.text.document import Document
from memtend.core.text.names import one_line
from memtend.core.text.ref import ref_to
from memtend.core.view import View

_CAP, _HOT = 120, 3  # Lines, where the layout sets no limit; commits in a month.
_TRIGGERS = ("raised", "flagged", "over-cap", "procedure", "possible")  # The most urgent first.


class Candidate(NamedTuple):
    trigger: str
    path: str
    group: FactGroup
    why: str
    commits: int = 0

    @property
    def line(self) -> int:
        return self.group.facts[0].line

    @property
    def opening(self) -> str:
        return one_line(unflagged(self.group.heading) or self.group.text)


def candidates(view: View, among: Iterable[str] | None = None) -> list[Candidate]:
    """Git activity only orders them: it never makes one."""
    paths = sorted(view.cards if among is None else among)
    paths = [path for path in paths if is_listable(view, path) and "skills" not in path.split("/")]
    found = [one for doc in view.documents(paths) for one in _in_entry(view, doc)]
    commits = _count_recent_commits(view) if found else Counter()
    for i, one in enumerate(found):
        count = commits[one.path]
        if count >= _HOT:
            found[i] = one._replace(why=f"{one.why}; {count} commits in a month", commits=count)
    return sorted(found, key=lambda one: (_TRIGGERS.index(one.trigger), -one.commits))


def procedure_findings(context: CheckContext) -> Iterator[Finding]:
    """In most stores a procedure is at home, so the review asks only about the flagged ones."""
    view, project = context.view, context.project
    if project is None:
        return
    if view.layout.distils_procedures:
        found = [one for one in candidates(view) if one.trigger != "possible"]
    else:
        flagged = candidates(view, view.holding(FLAG_WORD))
        found = [one for one in flagged if one.trigger in ("raised", "flagged")]
    yield from (_finding(view, one) for one in found)


def _finding(view: View, one: Candidate) -> Finding:
    choices = (
        Choice("m", "distil it into a skill", opens="distil", initial=one.group.heading),
        no_change("y", "leave it in memory"),
    )
    refs = (ref_to(view.document(one.path), one.group.facts[0]),)
    message = f"{one.why[:1].upper()}{one.why[1:]}: {one.opening}"
    return Finding("distill", refs, message, choices=choices, about=f"{one.trigger} {one.opening}")


def _in_entry(view: View, doc: Document) -> Iterator[Candidate]:
    found = fact_groups(doc)
    headed = (of_section(section, found) for section in doc.sections if FLAG.search(section.title))
    flagged = [*filter(None, headed), *(one for one in found if one.flags)]
    for one in flagged:
        trigger, why = ("raised", "flagged again") if one.flags > 1 else ("flagged", "flagged")
        yield Candidate(trigger, doc.path, one, why)
    taken = {fact.block for one in flagged for fact in one.facts}
    shaped = [one for one in found if one.shape and one.facts[0].block not in taken]
    gauge = view.gauge(doc)
    share = sum(one.size for one in found if one.shape) / max(sum(one.size for one in found), 1)
    if shaped and (gauge.is_over if gauge else len(doc.lines) > _CAP) and share >= 0.3:
        shaped.remove(longest := max(shaped, key=lambda one: one.size))
        why = f"{len(doc.lines)} lines and {share:.0%} procedure, so distil rather than split"
        yield Candidate("over-cap", doc.path, longest, why)
    for one in shaped:
        yield Candidate("procedure" if one.plain else "possible", doc.path, one, one.shape)


def _count_recent_commits(view: View) -> Counter[str]:
    """Count each file's commits of the last month. Where git cannot tell, no count is shown."""
    repository = Repository.around(view.root)
    if repository is None:
        return Counter()
    try:
        return repository.count_commits_since(view.today - timedelta(31))
    except GitError:
        return Counter()
