"""Whole-word search for a list of terms, on one automaton."""

from srcaudit.mentions.terms import Terms as Terms
