"""Runs an old and a new suite and shows whether they behave alike."""
