"""What a name that is still there did on TensorFlow 1.15, Keras 2 or NumPy 1.18."""
