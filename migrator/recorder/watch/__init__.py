"""Hooks that record what the code does with TensorFlow."""
