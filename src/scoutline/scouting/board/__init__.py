"""The board for the transfer window."""
