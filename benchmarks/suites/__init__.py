"""Migrates released TensorFlow 1 packages whole, and counts what passes afterwards."""

from benchmarks.suites.sources import source_folders

__all__ = ["source_folders"]
