"""Timings of every feature, beside the peers that can run here."""
