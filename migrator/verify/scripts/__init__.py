"""Runs scripts and notebooks on both sides, and compares them step by step."""
