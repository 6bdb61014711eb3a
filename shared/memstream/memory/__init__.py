"""What is remembered. Pure: no I/O, and the time is an argument."""
