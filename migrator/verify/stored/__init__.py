"""A recording of the original that is kept in a folder. docs/formats.md describes it."""
