"""New patterns for the errors that TensorFlow has reworded."""
