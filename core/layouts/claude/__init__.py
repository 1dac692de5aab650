"""The `claude` layout."""
