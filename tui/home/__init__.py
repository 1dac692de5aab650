"""The home screen of all stores, and what is done across them."""
