"""The memory of the Codex CLI."""
