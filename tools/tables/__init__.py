"""Writes the tables under `data/`: `python -m tools.tables BASELINE_PYTHON`."""
