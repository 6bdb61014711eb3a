"""The types of the public contract."""
