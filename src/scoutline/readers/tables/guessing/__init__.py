"""What an unknown table holds: who he is (`people`), what is counted (`names`), and how (`units`)."""
