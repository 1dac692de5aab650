"""The `openclaw` layout."""
