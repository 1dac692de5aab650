"""The Inquiry: a store beside its project, with each part that the rules need read once."""

from functools import cached_property

from memtend.core.project.patches import Commit
from memtend.core.project.presence import Presence
from memtend.core.project.project_history import ProjectHistory
from memtend.core.project.work_tree import WorkTree
from memtend.core.storage.ages import Age, LineAges
from memtend.core.text.dates import spoken_day
from memtend.core.text.document import Document
from memtend.core.text.statements import Statement
from memtend.core.truth.current import claiming_documents
from memtend.core.view import View


class Inquiry:
    def __init__(self, view: View, ages: LineAges, tree: WorkTree | None) -> None:
        self.view, self.tree, self.ages = view, tree, ages

    @cached_property
    def documents(self) -> list[Document]:
        """What speaks of this project, and so not a person's own instructions for all."""
        instructions = self.view.instructions
        return [
            doc
            for doc in claiming_documents(self.view)
            if doc.path not in instructions or instructions[doc.path].type == "project"
        ]

    @cached_property
    def history(self) -> ProjectHistory | None:
        return ProjectHistory.of(self.tree)

    @cached_property
    def presence(self) -> Presence:
        assert self.tree is not None
        return Presence(self.tree, self.history)

    def age(self, statement: Statement) -> Age:
        return self.ages.of(self.view.document(statement.path), statement.rows, statement.fact)

    def is_after(self, commit: Commit, age: Age) -> bool:
        assert self.history is not None
        return self.history.is_after(commit, age.time, age.commit)


def describe_age(age: Age) -> str:
    when = "on" if age.exact else "no later than"
    return f"It was written {when} {spoken_day(age.day)}, going by {age.basis}."
