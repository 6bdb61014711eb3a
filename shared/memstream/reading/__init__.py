"""Reading turns into claims, and judging pairs of claims: by the local models or by an LLM."""
