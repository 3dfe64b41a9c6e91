"""What players are worth."""
