"""In and out: import, the one-way sync of built-in memory, and export."""
