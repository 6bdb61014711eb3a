"""Readers for other programs' chat histories, a file a format."""
