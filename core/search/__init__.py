"""Search: Whoosh finds the entries, and their facts as they are on disk decide the order."""
