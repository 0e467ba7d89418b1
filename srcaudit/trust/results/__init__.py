"""What `gate`, `calibrate` and `compare` return. Each result names its `kind` and holds all that a report needs."""

TRUST_SCHEMA = 1
"""The layout of these results when saved. Fields may be added within one version, never changed or removed."""
