"""Who is in the data: lists, profiles, comparisons and identities."""
