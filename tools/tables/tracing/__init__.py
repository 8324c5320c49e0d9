"""Finds out what the functions of TensorFlow 1.15 do. It runs there, so it keeps to Python 3.7."""
