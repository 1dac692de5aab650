"""The `clawic` layout."""
