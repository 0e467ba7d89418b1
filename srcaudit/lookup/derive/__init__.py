"""Figures that the source lacks, but that follow from it."""
