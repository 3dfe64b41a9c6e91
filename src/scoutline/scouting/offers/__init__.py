"""Players whom an agent has offered."""
