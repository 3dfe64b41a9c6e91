"""The digest: what has changed since a person last looked."""
