"""One grammar for outputs, sources and rationales."""
