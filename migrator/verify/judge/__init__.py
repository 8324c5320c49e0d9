"""Turns what was found into a verdict and its reason. It runs nothing."""
