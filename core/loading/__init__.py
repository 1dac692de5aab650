"""What the rules of loading are written with. The rules are in `core/agents/`."""
