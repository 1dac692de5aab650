"""An invented project, with one procedure in its memory and one skill."""

from support import write

NODE = """---
node: firings
scope: "."
updated: 2026-09
---

## Facts

- Bisque is cone 04.

## Gotchas

To clean a shelf after glaze has run:

1. Wipe the shelf and scrape off the drips.
2. Apply kiln wash to the bare patch.
3. Wait a day.
"""
SKILL = """---
name: shelf-care
description: Looking after kiln shelves
---

- Brush kiln wash on a bare shelf.
"""
RULE = "Glaze on a shelf → grind and recoat → or pots stick"


def pottery(folder):
    index = (
        "# Memory Graph — pottery\n\n## Cross-cutting\n\n- [[firings]] `.` — cones; glaze drips\n"
    )
    files = {"memory/MEMORY.md": index, "memory/firings.md": NODE}
    write(folder / "pottery/.agents", files | {"skills/shelf-care/SKILL.md": SKILL})
    return folder / "pottery"
