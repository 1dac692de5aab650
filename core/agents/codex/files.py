"""The files of a Codex store."""

from memtend.core.text.document import Document

SUMMARY = "memory_summary.md"
HANDBOOK = "MEMORY.md"
EDITABLE = (SUMMARY, HANDBOOK)
RAW, ROLLOUTS = "raw_memories.md", "rollout_summaries"
NOTES = "extensions/ad_hoc/notes"
VERSION = "v1"  # The summary's first line.


def has_version(summary: Document) -> bool:
    return summary.text.partition("\n")[0].strip() == VERSION
