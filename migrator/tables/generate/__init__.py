"""Writes the tables under `data/`: `python -m migrator.tables.generate BASELINE_PYTHON`."""
