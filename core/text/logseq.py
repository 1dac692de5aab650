"""A page of a Logseq graph."""

from functools import cached_property

from memtend.core.text.dates import day_in_name
from memtend.core.text.document import Document, Section
from memtend.core.text.frontmatter import as_list
from memtend.core.text.links import unescaped
from memtend.core.text.names import stem
from memtend.core.text.patterns import pattern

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
        return list(dict.fromkeys([*super().names, *(a.strip("[]") for a in as_list(aliases))]))

    @cached_property
    def dates(self) -> list[str]:
        return sorted(filter(None, [*super().dates, day_in_name(self.path)]))

    def with_title(self, title: str) -> Document:
        if "title" in self.properties:
            row, _ = self.properties["title"]
            key = self.lines[row].partition("::")[0]
            return self.spliced(row, row + 1, [f"{key}:: {title}"])
        if self.properties:
            last = max(row for row, _ in self.properties.values())
            indent = "  " if self.lines[last].startswith(("- ", " ")) else ""
            return self.spliced(last + 1, last + 1, [f"{indent}title:: {title}"])
        return self.spliced(self.front.end, self.front.end, [f"title:: {title}", ""])
