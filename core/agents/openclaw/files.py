"""The names in an OpenClaw workspace."""

import re

CURATED = "MEMORY.md"
DREAMS = "DREAMS.md"
USER = "USER.md"
NOTES = "memory"
REPORTS = f"{NOTES}/dreaming"
ARCHIVE = "memory-archive"  # Outside NOTES, all of which the agent searches.
OLD_ARCHIVE = f"{NOTES}/archive"


def is_user_file(path: str) -> bool:
    return bool(re.fullmatch(r"(?:users/[^/]+/)?USER\.md", path))
