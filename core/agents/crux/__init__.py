"""The `crux` layout."""
