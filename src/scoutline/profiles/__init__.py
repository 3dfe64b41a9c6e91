"""From events or table rows to one profile a player and season."""
