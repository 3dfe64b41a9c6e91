"""The command line: options in, library calls, rows out."""
