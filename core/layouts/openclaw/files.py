"""The names in an OpenClaw workspace."""

CURATED = "MEMORY.md"
DREAMS = "DREAMS.md"
NOTES = "memory"
