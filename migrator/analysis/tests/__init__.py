"""Tests, their classes and their sessions."""
