"""Putting open charges to a verifier, and holding its answers against the source."""
