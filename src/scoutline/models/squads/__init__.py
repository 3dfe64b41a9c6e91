"""A squad as a side on the pitch, how teams play, and the signings that raise a side most."""
