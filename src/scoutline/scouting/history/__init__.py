"""The log of every change to the records, and undoing one."""
