"""The rules that show, in an entry, where the agent stops loading and where it resumes."""

from typing import NamedTuple

from rich.text import Text

from memtend.core.text.blocks import Block
from memtend.core.text.budget import Gauge, describe_cut
from memtend.tui.drawing import safe_text


class CutMark(NamedTuple):
    row: int
    label: str
    style: str
    resumes: bool = False

    def stands_before(self, block: Block) -> bool:
        """A block that is cut in part stands between the two marks."""
        return block.start >= self.row if self.resumes else block.end > self.row

    def draw(self, width: int) -> list[Text]:
        return [safe_text(f" {self.label} ".center(width, "╌"), self.style)]


def cut_marks(gauge: Gauge | None) -> list[CutMark]:
    """List a file's marks, from the top down."""
    if gauge is None:
        return []
    marks = []
    if gauge.doubtful_from is not None:
        marks.append(CutMark(gauge.doubtful_from, "the agent may stop loading here", "warning"))
    for first, last in gauge.cut:
        if gauge.keeps_end or (first, last) != gauge.cut[-1]:
            lines = describe_cut(((first, last),))
            marks.append(CutMark(first - 1, f"the agent cuts {lines}", "error"))
            marks.append(CutMark(last, "loading resumes here", "error", resumes=True))
        else:
            marks.append(CutMark(first - 1, "the agent loads nothing past here", "error"))
    return marks
