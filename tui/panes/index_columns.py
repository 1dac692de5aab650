"""How the index lists files: in what order, and with what beside each title."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.text import Text

from memtend.core.text.blocks import cells
from memtend.core.text.card import Card
from memtend.core.text.dates import day_in_name, first_date, spoken_day
from memtend.core.text.names import counted, fold, folder_of, name_key, stem
from memtend.core.view import View
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.markdown import inline
from memtend.tui.panes.bars import gauge_style
from memtend.tui.panes.places import TreePlace

Column = Callable[[Card], str]


class Order(NamedTuple):
    label: str
    key: Callable[[Card], Any]
    reverse: bool = False


def _diary_day(card: Card) -> str:
    """A diary's note is as old as its name says, whenever it was last touched."""
    return first_date(stem(card.path)) or card.updated


ORDERS = {
    "name": Order("by name", lambda card: fold(card.title).lstrip("*_`[")),
    "date": Order("newest first", lambda card: card.updated, reverse=True),
    "path": Order("by path", lambda card: card.path.lower()),
}
DIARY_ORDER = ORDERS["date"]._replace(key=lambda card: (_diary_day(card), card.path))
_SAMPLE = 200  # Cards, by which a long list is judged.


def is_diary(cards: list[Card]) -> bool:
    """Whether most of the files are named for a day."""
    sample = _sample(cards)
    return sum(bool(day_in_name(card.path)) for card in sample) > len(sample) / 2


def in_order(view: View, cards: list[Card], order: Order) -> list[Card]:
    """Live entries come first, then archived ones, then the files that are not entries."""
    live, archived, others = list[Card](), list[Card](), list[Card]()
    is_archived = view.layout.is_archived
    for card in cards:
        if card.role != "entry":
            others.append(card)
        elif is_archived(card.path):
            archived.append(card)
        else:
            live.append(card)
    for group in (live, archived, others):
        group.sort(key=order.key, reverse=order.reverse)
    return live + archived + others


def age(day: str, today: date) -> str:
    """Say in a few characters how long ago a day was."""
    if not day:
        return ""
    days = (today - date.fromisoformat(day)).days
    if days <= 0:
        return "today" if days == 0 else "ahead"
    if days < 60:
        return f"{days} d"
    return f"{days // 30} mo" if days < 730 else f"{days // 365} y"


def ago(day: str, today: date) -> str:
    when = age(day, today)
    if when == "ahead":
        return spoken_day(day)
    return when if when == "today" else f"{when} ago"


def age_column(view: View, cards: list[Card]) -> Column | None:
    today = view.today

    def how_old(card: Card) -> str:
        return age(card.updated, today)

    if _first_that_varies(_sample(cards), how_old):
        return how_old
    one_of_each_day = list({card.updated: card for card in cards}.values())
    return _first_that_varies(one_of_each_day, how_old)


def day_column(view: View) -> Column:
    """For a diary: each note's day, or its age once that is a year or more."""
    today = view.today

    def when(card: Card) -> str:
        day = _diary_day(card)
        if day and 0 <= (today - (written := date.fromisoformat(day))).days < 365:
            return f"{written.day} {written:%b}"
        return age(day, today)

    return when


def diary_title(card: Card) -> str:
    """A note's title, less the day that it opens with: that has a column."""
    return re.sub(rf"^{_diary_day(card)}(?::| [-–—:])? +(?=\w)", "", card.title)


def room_for(column: Column, cards: list[Card]) -> int:
    """The columns in which nine titles in ten fit beside their details."""
    needs = sorted(cell_len(card.title) + cell_len(column(card)) for card in _sample(cards))
    return needs[(len(needs) - 1) * 9 // 10]


def detail_column(view: View, place: TreePlace, cards: list[Card]) -> Column | None:
    """The folder's own column, from its index table; else the type, or the folder."""
    sample = [card for card in _sample(cards) if card.role == "entry"]

    def kind(card: Card) -> str:
        return card.type

    def folder(card: Card) -> str:
        within = f"{place.name}/" if place.kind == "folder" else ""
        return folder_of(card.path.removeprefix(within))

    is_typed = sum(bool(card.type) for card in sample) > len(sample) / 2
    columns = (kind, folder) if is_typed else (folder, kind)
    if place.kind == "folder" and (own := _table_column(view, place.name)):
        return _first_that_varies(sample, own, *columns)
    return _first_that_varies(sample, *columns)


def size_note(view: View, path: str) -> Text:
    """The size of a file that is always loaded, and its share of its budget."""
    doc = view.optional_document(path)
    if doc is None:
        return Text()
    size = safe_text(counted(len(doc.lines), "line"), "muted")
    gauge = view.gauge(doc)
    if gauge is None:
        return size
    share = safe_text(f"{int(gauge.share * 100)}%", gauge_style(gauge))
    return join_text(size, safe_text(", ", "muted"), share)


def without_markup(source: str, style: str = "") -> Text:
    """A title or a description as it reads. One with no markup is spared the parser."""
    if not re.search(r"[*`~\[\\]|\b_", source):
        return safe_text(" ".join(source.split()), style)
    source = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]+)\]\]", r"\1", source)
    return safe_text(" ".join(inline(source).plain.split()), style)


def _sample(cards: list[Card]) -> list[Card]:
    return cards[:: len(cards) // _SAMPLE + 1]


def _first_that_varies(cards: list[Card], *columns: Column) -> Column | None:
    """A column that says the same on every row is not worth its room."""
    for column in columns:
        values = map(column, cards)
        first = next(values, "")
        if any(value != first for value in values):
            return column
    return None


def _table_column(view: View, folder: str) -> Column | None:
    doc = view.optional_document(view.index_of(folder))
    tables = doc.tables if doc else []
    name = next((table.columns[1] for table in tables if len(table.columns) > 2), "")
    if not doc or name.lower() in ("", "updated", "file"):
        return None
    rows = {link.key: cells(doc.lines[link.row]) for link in doc.links}
    values = {key: row[1] for key, row in rows.items() if len(row) > 2}
    return lambda card: values.get(name_key(card.path), "")
