"""Calls that have a TensorFlow 2 form of their own, whatever is around them."""
