"""Calibration of binary forecasts."""
