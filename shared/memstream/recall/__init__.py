"""Index, signals, ranking and packing. Pure: no I/O, and the time is an argument."""
