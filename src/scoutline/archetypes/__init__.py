"""Generated player types."""
