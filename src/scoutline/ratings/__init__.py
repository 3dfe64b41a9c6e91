"""How good a player is."""
