"""The Inquiry: what all the rules for suspects look at, each part worked out once."""

import math
import re
from collections import Counter, defaultdict
from functools import cached_property

from memtend.core.language.analyzer import content_terms
from memtend.core.project.project_history import PastCommit, ProjectHistory
from memtend.core.project.words import code_words, is_code
from memtend.core.project.work_tree import WorkTree
from memtend.core.storage.ages import Age, LineAges
from memtend.core.text.dates import spoken_day
from memtend.core.text.document import Document
from memtend.core.truth.code_names import file_stem, names_in
from memtend.core.truth.pairs import candidate_pairs
from memtend.core.truth.passages import Passage, current_documents, passages_of
from memtend.core.view import View

_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*\)")
_LEAST_SIMILARITY = 0.4
_MOST_NAMESAKES = 3  # A name that more files have does not say which is meant.
_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


class Inquiry:
    def __init__(self, view: View, ages: LineAges, tree: WorkTree | None) -> None:
        self.view, self.tree, self.ages = view, tree, ages
        self._terms: dict[str, frozenset[str]] = {}

    @cached_property
    def documents(self) -> list[Document]:
        """The store's files, and the instruction files that are loaded with it."""
        loaded = (path for path, card in self.view.instructions.items() if card.loads != "never")
        return [*current_documents(self.view), *self.view.documents(loaded)]

    def is_instruction(self, passage: Passage) -> bool:
        return passage.path in self.view.instructions

    def is_about_project(self, passage: Passage) -> bool:
        """A person's own instructions are for every project, so this one cannot disprove them."""
        card = self.view.instructions.get(passage.path)
        return card is None or card.type == "project"

    @cached_property
    def passages(self) -> list[Passage]:
        return [one for doc in self.documents for one in passages_of(self.view, doc)]

    @cached_property
    def history(self) -> ProjectHistory | None:
        """The project's files and history, or None if the store has no project."""
        if self.tree is None:
            return None
        text = " ".join(passage.text for passage in self.passages)
        text += f" {text.lower()}"  # Prose may give a library's name a capital.
        root, folder = self.view.root, self.tree.folder
        store = root.relative_to(folder).as_posix() if root.is_relative_to(folder) else None
        return ProjectHistory(self.tree, code_words(text.encode(errors="replace")), store)

    @property
    def history_if_read(self) -> ProjectHistory | None:
        return self.history if "history" in vars(self) else None

    @cached_property
    def files_by_stem(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for path in self.history.tree.files if self.history and self.history.commits else ():
            if is_code(path):
                files[file_stem(path)].append(path)
        return dict(files)

    def files_of(self, passage: Passage) -> frozenset[str]:
        """The code files that a passage names, or else the one file that its description does."""
        if files := self._files_named(passage.text):
            return files
        files = self._files_named(passage.doc.field("description"))
        return files if len(files) == 1 else frozenset()

    def _files_named(self, text: str) -> frozenset[str]:
        files = set()
        for name in names_in(text):
            namesakes = self.files_by_stem.get(file_stem(name.text), [])
            if name.kind == "path":
                namesakes = [
                    path for path in namesakes if f"/{path}".endswith(f"/{name.text.lstrip('/')}")
                ]
            if name.kind in ("path", "symbol") and len(namesakes) <= _MOST_NAMESAKES:
                files.update(namesakes)
        return frozenset(files)

    def project_has(self, name: str) -> bool:
        """Whether the project is known to have a file or a word of code of this name."""
        if self.history is None:
            return False
        return name.encode() in self.history.holders or bool(self._files_named(f"`{name}`"))

    @cached_property
    def alike_pairs(self) -> list[tuple[Passage, Passage]]:
        """The pairs of passages that have much in common, if their numbers are set aside."""
        passages = [one for one in self.passages if one.kind not in ("code", "heading")]
        pairs = []
        for first, second in candidate_pairs([self.terms(one.text) for one in passages]):
            one, other = passages[first], passages[second]
            is_apart = one.path != other.path or one.rows != other.rows
            if is_apart and self.similarity(one.text, other.text) >= _LEAST_SIMILARITY:
                pairs.append((one, other))
        return pairs

    def age(self, passage: Passage) -> Age:
        return self.ages.of(passage.doc, passage.rows, passage.fact)

    def describe_age(self, age: Age) -> str:
        when = "on" if age.exact else "no later than"
        return f"It was written {when} {spoken_day(age.day)}, going by {age.basis}."

    def is_after(self, past: PastCommit, age: Age) -> bool:
        """Whether a commit came after a line. Those of one second are told apart by order."""
        assert self.history is not None
        if past.commit.time == age.time and age.commit in self.history.numbers:
            return past.number < self.history.numbers[age.commit]
        return past.commit.time > age.time

    def terms(self, text: str) -> frozenset[str]:
        if text not in self._terms:
            self._terms[text] = frozenset(content_terms(_LINK_TARGET.sub("", text)))
        return self._terms[text]

    def weight(self, term: str) -> float:
        """How rare a term is among the store's passages: its inverse document frequency."""
        return math.log((len(self.passages) + 20) / (self.frequency[term] or 1))

    def similarity(self, a: str, b: str) -> float:
        """The share of their words that two texts have in common, the rare ones counting more."""
        mine, theirs = ({t for t in self.terms(text) if not t.isdigit()} for text in (a, b))
        if mine.isdisjoint(theirs):
            return 0
        return sum(map(self.weight, mine & theirs)) / sum(map(self.weight, mine | theirs))

    @cached_property
    def frequency(self) -> Counter[str]:
        return Counter(term for passage in self.passages for term in self.terms(passage.text))


def split_humps(text: str) -> str:
    """`DeckCardPicker` as `Deck Card Picker`, so that a name in code meets the same in prose."""
    return _CAMEL_HUMP.sub(" ", text)
