"""Two short conversations, played through the real pipeline."""
