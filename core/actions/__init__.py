"""Actions: pure functions from a View to a Plan."""
