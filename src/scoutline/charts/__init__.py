"""Every figure, drawn once from plain tables."""
