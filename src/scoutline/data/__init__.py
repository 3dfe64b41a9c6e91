"""Datasets as the questions see them: importing, the immutable view, and what is derived from it."""
