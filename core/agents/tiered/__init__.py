"""The `tiered` layout."""
