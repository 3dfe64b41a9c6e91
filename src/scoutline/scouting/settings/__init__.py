"""What holds for the whole workspace: our club, the currency, and backups."""
