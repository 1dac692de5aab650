"""The places of the tree, and which files each one lists."""

from collections import Counter
from typing import Literal, NamedTuple

from memtend.core.text.card import Card
from memtend.core.text.names import folder_of
from memtend.core.view import View

_TITLES = {"loads": "Loads at start", "attention": "Needs a look"}


class TreePlace(NamedTuple):
    kind: Literal[
        "loads", "all", "attention", "changed", "inbox", "folder", "type", "tags", "tag", "tier"
    ]
    name: str = ""

    @property
    def title(self) -> str:
        if self.kind == "tag":
            return f"#{self.name}"
        return self.name or _TITLES.get(self.kind, self.kind.capitalize())

    @property
    def lists_any_file(self) -> bool:
        """Whether its count is of files of any role, and not only of entries."""
        return self.kind in ("attention", "changed")

    def cards(self, view: View) -> list[Card]:
        """The files of a place that the store alone decides, as it does a folder or a tag."""
        cards = view.cards.values()
        if self.kind == "folder":
            return [card for card in cards if card.path.startswith(f"{self.name}/")]
        if self.kind == "type":
            return [card for card in view.entries() if card.type == self.name]
        if self.kind == "tier":
            return [card for card in cards if view.layout.tier(card.path) == self.name]
        if self.kind == "tag":
            return [card for card in cards if self.name in card.tag_lines.lower().splitlines()]
        return [c for c in cards if c.role != "inbox" and (self.kind == "all" or c.tag_lines)]


LOADS, ALL, INBOX, TAGS = (
    TreePlace("loads"),
    TreePlace("all"),
    TreePlace("inbox"),
    TreePlace("tags"),
)
NEEDS_A_LOOK, CHANGED = TreePlace("attention"), TreePlace("changed")


def folder_sizes(entries: list[Card]) -> Counter[str]:
    """Count the entries in each folder, at any depth."""
    sizes: Counter[str] = Counter()
    for folder, count in Counter(folder_of(card.path) for card in entries).items():
        while folder:
            sizes[folder] += count
            folder = folder_of(folder)
    return sizes
