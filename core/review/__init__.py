"""The weekly review, the inbox sort and the deletion review."""
