"""Checks: functions from a View to Findings."""
