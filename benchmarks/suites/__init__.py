"""Migrates released TensorFlow 1 packages whole, and counts what passes afterwards."""
