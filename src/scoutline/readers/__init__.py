"""One reader a format. A provider's quirks end here."""
