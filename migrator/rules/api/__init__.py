"""Rules for the names, arguments and methods of TensorFlow."""
