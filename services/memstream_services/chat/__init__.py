"""A terminal chat with memory."""
