"""Rules for what changed in Python, NumPy and the other libraries around TensorFlow."""
