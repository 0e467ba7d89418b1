"""A corpus as documents: finding its files, reading each, and reporting what was left out."""
