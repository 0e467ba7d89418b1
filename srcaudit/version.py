"""The versions that results and stored files carry."""

__version__ = "0.3.0"

RESULT_SCHEMA = 1
"""The layout of a saved result. Fields may be added within one version, never changed or removed."""

RULES = 4
"""The matching rules. Raise it when a passage would get other index keys, so that old indexes are migrated."""
