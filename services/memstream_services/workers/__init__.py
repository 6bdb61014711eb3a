"""The six stages, a file each."""
