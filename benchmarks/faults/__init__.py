"""Damages the code under test, and asks whether a conversion catches what its original does."""
