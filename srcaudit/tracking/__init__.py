"""Findings from one audit to the next: their stable ids, baselines and diffs."""
