"""What a player is worth: a fair value from everything but his own price."""
