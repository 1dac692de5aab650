"""Finding the later commit that did the work which a line calls open."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memtend.core.language.analyzer import content_terms
from memtend.core.project.project_history import PastCommit, ProjectHistory
from memtend.core.storage.ages import Age
from memtend.core.text import status_words
from memtend.core.truth.code_names import CodeName, file_stem, has_shape_of_symbol, names_in
from memtend.core.truth.inquiry import Inquiry, split_humps
from memtend.core.truth.passages import Passage
from memtend.core.truth.suspect import cite

ISSUE = re.compile(r"(?<![\w&])#\d{1,6}\b|\b[A-Z]{2,10}-\d{2,6}\b")
_CLOSES = r"(?i:clos\w+|fix\w*|resolv\w+|merge pull request|merged?)\W+(?:\w+ )?{0}\b|\({0}\)$"
_MESSAGE_PART = re.compile(r"\n(?=[-*] )|\n\n|(?<=\.)\s")
_LEAST_RARITY = 0.3  # A commit that shares only commoner words with a line is not looked at.
_MOST_PARTS = 30  # Of one commit's message, and likewise of its new files.


class Sign(NamedTuple):
    """A reason to think that the work is done. `weight` is from 0 to 1."""

    weight: float
    sentence: str
    basis: str  # The commit or line that it rests on.


class LaterWork:
    def __init__(self, inquiry: Inquiry, history: ProjectHistory) -> None:
        self._inquiry, self._history = inquiry, history
        self._work = [past for past in history.commits if past.changes_code and past.commit.id]
        self._parts = [(past, terms) for past in self._work for terms in _parts_of(past)]
        self._parts_with: dict[str, list[int]] = defaultdict(list)
        for at, (_, terms) in enumerate(self._parts):
            for term in terms:
                self._parts_with[term].append(at)
        self._by_issue: dict[str, list[PastCommit]] = defaultdict(list)
        for past in history.commits:
            for issue in set(ISSUE.findall(past.commit.message)):
                self._by_issue[issue].append(past)
        self._rarities: dict[str, float] = {}

    def count_since(self, age: Age) -> int:
        """How many commits have changed the code since."""
        return sum(self._inquiry.is_after(past, age) for past in self._work)

    def signs(self, passage: Passage, age: Age) -> list[Sign]:
        names = names_in(passage.text)
        files = self._inquiry.files_of(passage)
        found = [
            *self._by_issue_number(passage, age),
            *self._by_message(passage, age, files),
            *self._by_new_names(names, age, files),
        ]
        return sorted(found, reverse=True)

    def _by_issue_number(self, passage: Passage, age: Age) -> Iterator[Sign]:
        # Where only the file's date is known, the line may well be older than the commit.
        may_be_older = not age.exact and not status_words.says_done(passage.text)
        for issue in dict.fromkeys(ISSUE.findall(passage.text)):
            closes = re.compile(_CLOSES.format(issue), re.MULTILINE)
            for past in self._by_issue.get(issue, ()):
                is_later = self._inquiry.is_after(past, age)
                if closes.search(past.commit.message) and (is_later or may_be_older):
                    yield _sign(1, f"{issue} was closed by", past)
                elif is_later and past.changes_code:
                    yield _sign(0.7, f"{issue} is named by", past)

    def _by_message(self, passage: Passage, age: Age, files: frozenset[str]) -> Iterator[Sign]:
        """Find the sentence of a later message, or the new file's path, most like the passage."""
        terms = _terms(status_words.without_status(passage.text))
        # That a commit names the same file says only that the file has changed.
        of_files = _terms(" ".join(path.rpartition(".")[0] for path in files))
        rarity = {term: self._rarity(term) * (0.5 if term in of_files else 1) for term in terms}
        whole = sum(map(self._rarity, terms))
        telling = (term for term in terms - of_files if rarity[term] >= _LEAST_RARITY)
        signs = []
        for at in {at for term in telling for at in self._parts_with.get(term, ())}:
            past, said = self._parts[at]
            shared = terms & said
            changes_file = bool(files) and any(change.path in files for change in past.changes)
            if (len(shared - of_files) < 2 and not changes_file) or not self._inquiry.is_after(
                past, age
            ):
                continue
            score = sum(map(rarity.__getitem__, shared))
            # Two long texts share rare words by chance, so the share of each counts too.
            share = score / math.sqrt(whole * sum(map(self._rarity, said)))
            weight = math.sqrt(min(score / 3, 1) * min(share / 0.55, 1))
            signs.append((min(weight + 0.2 * changes_file, 0.95), past.number))
        if signs:
            weight, number = max(signs)
            yield _sign(
                weight, "A later commit is about the same work:", self._history.commits[number]
            )

    def _by_new_names(
        self, names: list[CodeName], age: Age, files: frozenset[str]
    ) -> Iterator[Sign]:
        """Find what the passage names and the project got only later, in all or in a named file."""
        for name in names:
            if name.kind == "path":
                past = self._first_addition(name.text.strip("/"))
                if past and self._inquiry.is_after(past, age):
                    yield _sign(0.8, f"{name.text} was added later, in", past)
            elif has_shape_of_symbol(name.text) or "-" in name.text:
                yield from self._by_new_symbol(name, age, files)

    def _by_new_symbol(self, name: CodeName, age: Age, files: frozenset[str]) -> Iterator[Sign]:
        word = name.text.encode()
        additions = self._history.additions.get(word, [])
        later = [(past, c) for past, c in additions if self._inquiry.is_after(past, age)]
        holders = set(self._history.holders.get(word, ()))
        if not later or not holders:
            return
        if (
            has_shape_of_symbol(name.text)
            and later == additions
            and holders <= {c.path for _, c in later}
        ):
            yield _sign(0.8, f"{name.text} was added later, in", later[-1][0])
        had_it = {change.path for _, change in additions[len(later) :]}
        for past, change in later:
            if (
                change.path in (files & holders) - had_it
                and name.text not in self._inquiry.files_by_stem
            ):
                yield _sign(0.7, f"{name.text} was added to {change.path} later, in", past)

    def _first_addition(self, name: str) -> PastCommit | None:
        """The commit that made a file or folder of this name, if no other has the name."""
        inner = f"/{name}/"
        present = {path for path in self._history.tree.files if inner in f"/{path}/"}
        commits = [self._history.creations.get(path) for path in present]
        if not commits or not all(commits):
            return None
        return max(filter(None, commits), key=lambda past: past.number)

    def _rarity(self, term: str) -> float:
        """From 0, for a term that every commit has, to 1, for one that a single commit has."""
        if term not in self._rarities:
            commits = len({self._parts[at][0].number for at in self._parts_with.get(term, ())})
            count = len(self._work) + 20  # In a young project, no word is known to be common.
            self._rarities[term] = math.log(count / (commits or 1)) / math.log(count)
        return self._rarities[term]


def _sign(weight: float, lead: str, past: PastCommit) -> Sign:
    return Sign(weight, f"{lead} {cite(past.commit)}", past.commit.id)


def _parts_of(past: PastCommit) -> list[frozenset[str]]:
    sentences = _MESSAGE_PART.split(past.commit.message)[:_MOST_PARTS]
    new = [change.path for change in past.changes if not change.old_path and change.is_code]
    new_names = [
        file_stem(path) + (" test" if "test" in path else "") for path in new[:_MOST_PARTS]
    ]
    return [terms for text in (*sentences, *new_names) if (terms := _terms(text))]


def _terms(text: str) -> frozenset[str]:
    return frozenset(term for term in content_terms(split_humps(text)) if not term.isdigit())
