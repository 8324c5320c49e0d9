"""Results as terminal text, diffs, JSON and HTML."""
