"""Everything that touches the disk: the store's files, and our own journal and catalog."""
