"""Recall beyond search: a block for a prompt, the timeline, and the link graph."""
