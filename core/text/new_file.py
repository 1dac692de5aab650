"""Writing a new file that has frontmatter. An existing file is spliced instead: see `edits`."""

from collections.abc import Mapping
from typing import Any

import frontmatter
from frontmatter.default_handlers import YAMLHandler

from memtend.core.text.yaml_edit import set_key


class _Handler(YAMLHandler):
    """Writes each key as an edit would: in the given order, unwrapped, and safely quoted."""

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        lines: list[str] = []
        for name, value in metadata.items():
            start, end, new_lines = set_key(lines, 0, len(lines), name.split("."), value)
            lines[start:end] = new_lines
        return "\n".join(lines)


def new_file_text(fields: Mapping[str, Any], body: str, *, blank_line: bool = True) -> str:
    """Return the text of a file with these fields as frontmatter, and then the body as it is.

    A dot nests a key, as in `metadata.type`. A field that is None is left out, and with no fields
    there is no frontmatter. `blank_line` parts the frontmatter from the body.
    """
    post = frontmatter.Post("", _Handler())
    for name, value in fields.items():
        if value is not None:
            post[name] = value
    if not post.metadata:
        return body
    # The body is added here because `dumps` would strip the white space at its end.
    gap = "\n" if blank_line and body else ""
    return f"{frontmatter.dumps(post)}\n{gap}{body}"
