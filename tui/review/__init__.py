"""The review screen, and the flows that open it."""
