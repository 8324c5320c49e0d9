"""Evidence of the TensorFlow that code was written for."""
