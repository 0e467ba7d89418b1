"""The structure of a source: parts, passages, tables, names and places."""
