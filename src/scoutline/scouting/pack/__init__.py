"""The director's pack."""
