"""Safe writes, and the cache."""
