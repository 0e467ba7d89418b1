"""Charges and verdicts."""
