"""Folding, sentences and safe display of text."""
