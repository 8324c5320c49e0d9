"""Within one test: which values are tensors, and what is done with them."""
