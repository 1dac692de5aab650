"""Helpers that several layouts use."""
