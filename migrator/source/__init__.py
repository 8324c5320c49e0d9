"""Source text, its syntax tree, and edits to it."""
