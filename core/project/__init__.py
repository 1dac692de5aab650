"""What surrounds a store: the project that it is in, and its git repository."""
