"""Seeded inputs for the parsers, and what must hold for each."""
