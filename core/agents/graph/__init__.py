"""The `graph` layout."""
