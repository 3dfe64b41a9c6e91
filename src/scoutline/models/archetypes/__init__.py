"""Generated player types: models of rows given a position and a level, and the tests that judge them."""
