"""Scouts' reports."""
