"""Pipe tables, patched a cell or a row at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend.core.text.blocks import Block, cell_spans, cells, margin
from memtend.core.text.names import one_line


class Table(NamedTuple):
    header: Block
    columns: list[str]
    rows: list[int]

    @property
    def end(self) -> int:
        return self.rows[-1] + 1 if self.rows else self.header.end

    def column(self, *names: str) -> int | None:
        """The position of the first column with one of these lower-case names."""
        return next((i for i, name in enumerate(self.columns) if name.lower() in names), None)

    def values(self, line: str) -> dict[str, str]:
        return dict(zip(self.columns, cells(line), strict=False))


def read_tables(lines: Sequence[str], blocks: Sequence[Block]) -> list[Table]:
    tables: list[Table] = []
    is_open = False  # A row under another heading is not of the last table.
    for block in blocks:
        is_open = block.kind == "header" or (is_open and block.kind != "heading")
        if block.kind == "header":
            tables.append(
                Table(block, [cell.strip("*_") for cell in cells(lines[block.start])], [])
            )
        elif block.kind == "row" and is_open:
            tables[-1].rows.append(block.start)
    return tables


def with_cell(line: str, column: int, value: str) -> str:
    """The row with one cell changed. An aligned table stays aligned if the value fits."""
    spans = cell_spans(line)
    if column >= len(spans):
        return new_row([*cells(line), *[""] * (column - len(spans)), value])
    start, end = spans[column]
    old = line[start:end]
    if old.strip() == _escaped(value):
        return line
    left = margin(old) if old.strip() else " "
    cell = left + _escaped(value) + (" " if old.endswith(" ") else "")
    return line[:start] + (cell.ljust(len(old)) if old.endswith("  ") else cell) + line[end:]


def new_row(values: Sequence[str], like: str = "") -> str:
    """A row, padded to the widths of the row `like` if that one is padded."""
    padded = [f" {_escaped(value)} " for value in values]
    if "  |" in like:
        for i, (start, end) in enumerate(cell_spans(like)[: len(padded)]):
            padded[i] = padded[i].ljust(end - start)
    return f"|{'|'.join(padded)}|"


def new_table(columns: Sequence[str]) -> list[str]:
    return [new_row(columns), f"|{'|'.join('-' * (len(name) + 2) for name in columns)}|"]


def _escaped(value: str) -> str:
    return one_line(value).replace("|", "\\|")
