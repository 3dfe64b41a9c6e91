"""Expected goals."""
