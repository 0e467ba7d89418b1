"""The check of one output."""

from srcaudit.reports.outlines.audit import record_outline as outline

__all__ = ["outline"]
