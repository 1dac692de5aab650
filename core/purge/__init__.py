"""Purge: erasing a subject for good, from the store and from our own copies."""
