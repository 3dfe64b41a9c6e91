"""What came into a dataset, and taking it back."""
