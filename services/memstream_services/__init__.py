"""The processes of memstream. Nothing here is public."""
