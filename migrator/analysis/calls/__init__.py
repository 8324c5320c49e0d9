"""What code may do: one summary for each function, and one call graph over them."""
