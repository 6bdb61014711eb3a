"""Reading text, with a folder for each language. Pure."""
