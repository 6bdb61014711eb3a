"""The reader and the judge that ask an LLM."""
