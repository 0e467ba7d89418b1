"""Gate, calibration and comparison."""
