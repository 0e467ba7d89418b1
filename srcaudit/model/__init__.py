"""Frozen records and results, and what every layer needs to exchange them."""
