"""Estimators of calibration error, and recalibration."""
