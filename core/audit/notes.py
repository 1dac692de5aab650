"""What a brief tells the agent beforehand, so that it need not search for it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from memtend.core.audit.jobs import ignored_instructions
from memtend.core.project.git_process import GitError
from memtend.core.project.project_history import cite
from memtend.core.text.dates import day_of
from memtend.core.text.document import Document
from memtend.core.text.excerpts import excerpt
from memtend.core.text.statements import Statement
from memtend.core.truth.code_names import CodeName, names_in
from memtend.core.truth.current import current_statements
from memtend.core.truth.departures import Departures, defining_pattern
from memtend.core.truth.inquiry import Inquiry

_MOST_NAMES, _MOST_LINES = 200, 25
_COMMON = 4  # Lines. A name that more of them share tells nothing of what they are about.


class Notes:
    """It reads the project and the store once, for all the slices of a run."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry

    def on_names(self, docs: Sequence[Document]) -> list[str]:
        """For each name in backticks: where it is today, or how it left."""
        if self._inquiry.tree is None:
            return []
        names = list(dict.fromkeys(name for doc in docs for name in _marked_names(doc.text)))
        try:
            return [*self._on_age(docs), *self._whereabouts(names[:_MOST_NAMES])]
        except GitError as error:
            return [f"Nothing is known of the project's history: {error}."]

    def on_other_entries(self, docs: Sequence[Document]) -> list[str]:
        """The lines of other files that share a rare name with these, with their dates."""
        own, view = {doc.path for doc in docs}, self._inquiry.view
        shared: dict[Statement, int] = defaultdict(int)
        for name in dict.fromkeys(name for doc in docs for name in _marked_names(doc.text)):
            others = [one for one in self._lines_by_name[name.text] if one.path not in own]
            for statement in others if len(others) <= _COMMON else ():
                shared[statement] += 1
        size = sum(len(doc.text) for doc in docs)
        likeliest = sorted(shared, key=lambda one: -shared[one])[: min(_MOST_LINES, size // 500)]
        return [
            f"{view.name_of(one.path)}:{one.line} ({self._day_of(one)}): {excerpt(one.text, 200)}"
            for one in likeliest
        ]

    def _day_of(self, statement: Statement) -> str:
        card = self._inquiry.view.card(statement.path)
        return (statement.fact and statement.fact.date) or (card and card.updated) or "undated"

    def _on_age(self, docs: Sequence[Document]) -> Iterator[str]:
        history, view = self._inquiry.history, self._inquiry.view
        if history is None or not history.commits:
            return
        last = history.commits[0]
        yield f"The last commit is {cite(last)}"
        cards = filter(None, (view.card(doc.path) for doc in docs))
        if any(card.updated[:10] > day_of(last.time) for card in cards):
            yield "Some of these files are newer, and may tell of work that is not here yet."

    def _whereabouts(self, names: list[CodeName]) -> Iterator[str]:
        tree, history, presence = self._inquiry.tree, self._inquiry.history, self._inquiry.presence
        assert tree is not None
        departures = Departures(tree, history, presence).of(names) if history else {}
        present: list[str] = []
        missing: list[str] = []
        for name in names:
            if name.text in departures:
                yield departures[name.text].reason.sentence
            elif name.kind == "path":
                if presence.has_path(name.text.strip("/")):
                    present.append(name.text)
                elif "/" in name.text.strip("/"):  # One with only a dot may be a member of a class.
                    missing.append(name.text)
            elif place := self._place_of(name.text):
                yield f"{name.text}: {place}"
            else:
                (present if presence.has_file_stem(name.text) else missing).append(name.text)
        if present:
            yield f"These files and folders exist: {', '.join(present)}"
        if missing:
            yield f"Not found, though a library may have them: {', '.join(missing)}"

    def _place_of(self, name: str) -> str:
        """The line that defines a name, or else the first that has it."""
        assert self._inquiry.tree is not None
        word, place = name.encode(), ""
        whole, defines = re.compile(rb"\b%b\b" % re.escape(word)), defining_pattern(name)
        for path, data in self._inquiry.tree.code.items():
            for number, line in enumerate(data.split(b"\n") if word in data else (), 1):
                if word in line and whole.search(line):
                    if defines.search(line[:500]):
                        return f"{path}:{number}"
                    place = place or f"used in {path}:{number}"
        return place

    @cached_property
    def _lines_by_name(self) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        hidden = ignored_instructions(self._inquiry.view, self._inquiry.tree)
        for doc in (doc for doc in self._inquiry.documents if doc.path not in hidden):
            for statement in current_statements(self._inquiry.view, doc):
                for name in _marked_names(statement.text):
                    found[name.text].append(statement)
        return found


def _marked_names(text: str) -> list[CodeName]:
    spans = " ".join(re.findall(r"`[^`\n]+`", text))
    names = names_in(spans)
    paths = " ".join(name.text for name in names if name.kind == "path")
    return [n for n in names if n.kind == "path" or (n.kind == "symbol" and n.text not in paths)]
