"""Korean words and patterns."""
