"""Our club, its squad, other teams, and a plan for the window."""
