"""Other products' routes, translated to ours."""
