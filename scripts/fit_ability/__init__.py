"""Fits the constants of the ability model that come with the package."""
