"""The dialogs through which flows ask."""
