"""Redis, which moves work."""
