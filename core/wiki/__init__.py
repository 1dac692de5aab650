"""The wiki of a tiered store: its actions, and what it asks in the review."""
