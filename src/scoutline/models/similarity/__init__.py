"""How a player plays, and who plays like him."""
