"""Writes a migration: in place, into a destination, or for a trial."""
