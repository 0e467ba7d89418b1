"""Plug-ins for evaluation tools."""
