"""Runs a script or a notebook in place of a test file, and records it step by step."""
