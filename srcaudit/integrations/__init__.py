"""Plug-ins for evaluation tools. Each module imports its tool, so import only the one that you use."""
