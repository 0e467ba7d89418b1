"""Single values: cells, JSON text, printed literals, and paths into a row."""
