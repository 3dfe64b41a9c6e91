"""The vocabulary that every other part shares: tables, pitch, seasons, positions, metrics, errors."""
