"""Migrates TensorFlow 1 code to TensorFlow 2, and checks that both behave alike."""
