"""The operands of a check: their parts, their values and where they come from."""
