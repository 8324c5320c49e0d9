"""The original's side: what it does, and the environment with TensorFlow 1.15."""
