"""Figures that follow from the cells of the source."""
