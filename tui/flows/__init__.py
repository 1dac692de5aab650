"""Flows: what each key does, as a coroutine that asks, plans, previews and applies."""
