"""Role profiles: weights and thresholds under a name."""
