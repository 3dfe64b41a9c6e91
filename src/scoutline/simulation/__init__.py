"""A made-up league with known truth."""
