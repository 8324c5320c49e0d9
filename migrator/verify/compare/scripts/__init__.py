"""Two runs of a script, step by step."""
