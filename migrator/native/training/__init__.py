"""Optimizers, collections, checkpoints, summaries and input."""
