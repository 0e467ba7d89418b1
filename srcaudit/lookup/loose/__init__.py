"""Absent values that the source may have in a form too terse to be sure of.

Such a form could as well be something else. So the mention raises no alarm, and refutes nothing.
"""
