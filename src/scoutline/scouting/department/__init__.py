"""What reports and the board share: who a record is about, and sheets in and out."""
