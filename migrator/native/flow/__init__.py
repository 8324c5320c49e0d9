"""Which statements compute tensors, and so must run at each step, and which run only once."""
