"""The `hermes` layout."""
