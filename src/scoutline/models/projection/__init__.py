"""What a player will do next season, at his own club or another."""
