"""Graph or eager, for each test."""
