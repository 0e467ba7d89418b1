"""A status for each mention of an output."""
