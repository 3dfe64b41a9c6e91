"""The competitions of a dataset, and how strong each is."""
