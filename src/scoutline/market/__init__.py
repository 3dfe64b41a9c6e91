"""Prices and contracts."""
