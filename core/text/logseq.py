"""A page of a Logseq graph."""

from functools import cached_property
from typing import Any

from memtend.core.text.dates import day_in_name
from memtend.core.text.document import Document, Section
from memtend.core.text.frontmatter import as_list
from memtend.core.text.links import unescaped
from memtend.core.text.names import stem
from memtend.core.text.patterns import pattern

LISTS = ("alias", "tags")  # The properties whose values are parted by commas.
_PROPERTY = pattern(r"(?:- |\s*)([\w-]+):: ?(.*)")


class LogseqPage(Document):
    """Logseq names a page by its `title::` or else by its file, and never by a heading."""

    @cached_property
    def heading(self) -> Section | None:
        return None

    @cached_property
    def properties(self) -> dict[str, tuple[int, str]]:
        """The row and the value of each `key:: value` line that the page opens with."""
        properties: dict[str, tuple[int, str]] = {}
        for row in range(self.front.end, len(self.lines)):
            line = self.lines[row]
            found = _PROPERTY.fullmatch(line)
            if found and not (properties and line.startswith("- ")):
                properties[found[1].lower()] = row, found[2].strip()
            elif properties or line.strip():
                break
        return properties

    @cached_property
    def title(self) -> str:
        _, title = self.properties.get("title", (0, ""))
        if not title and self.key_path("title"):
            title = self.field("title")
        return title or unescaped(stem(self.path).replace("___", "/"))

    @cached_property
    def names(self) -> list[str]:
        _, aliases = self.properties.get("alias", (0, ""))
        names = [*super().names, *as_list(aliases)]
        return list(dict.fromkeys(name.removeprefix("[[").removesuffix("]]") for name in names))

    @cached_property
    def dates(self) -> list[str]:
        return sorted(filter(None, [*super().dates, day_in_name(self.path)]))

    @cached_property
    def tags(self) -> list[str]:
        return list(dict.fromkeys(tag.strip("[]") for tag in super().tags))

    def value(self, name: str) -> Any:
        """The lists of tags and aliases may be properties. Other properties are read as facts."""
        own = super().value(name)
        if own is None and property_name(name) in LISTS:
            return self.properties.get(property_name(name), (0, None))[1]
        return own

    def is_property(self, row: int) -> bool:
        return any(row == own for own, _ in self.properties.values())

    def with_property(self, name: str, value: str) -> "LogseqPage":
        """Set one of the page's properties. An empty value removes it."""
        name = property_name(name)
        rows = sorted(row for row, _ in self.properties.values())
        if name in self.properties:
            row, _ = self.properties[name]
            key = self.lines[row].partition("::")[0]
            return self.spliced(row, row + 1, [f"{key}:: {value}"]) if value else self._without(row)
        if not value:
            return self
        if not rows:
            return self.spliced(self.front.end, self.front.end, [f"{name}:: {value}", ""])
        indent = "  " if self.lines[rows[-1]].startswith(("- ", " ")) else ""
        return self.spliced(rows[-1] + 1, rows[-1] + 1, [f"{indent}{name}:: {value}"])

    def _without(self, row: int) -> "LogseqPage":
        following = self.lines[row + 1] if row + 1 < len(self.lines) else ""
        if self.lines[row].startswith("- ") and following.startswith((" ", "\t")):
            return self.spliced(row, row + 2, [f"- {following.lstrip()}"])
        is_only = len(self.properties) == 1 and not following.strip()
        return self.spliced(row, min(row + 1 + is_only, len(self.lines)), [])


def property_name(field: str) -> str:
    """Return what Logseq calls a field."""
    return {"aliases": "alias", "keywords": "tags"}.get(field.lower(), field.lower())
