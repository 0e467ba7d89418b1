"""Intervals, agreement and tests."""
