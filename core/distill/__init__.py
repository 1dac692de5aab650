"""Distil: turning a procedure in memory into a rule in a skill."""
