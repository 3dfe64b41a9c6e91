"""Saved lists and their notes."""
