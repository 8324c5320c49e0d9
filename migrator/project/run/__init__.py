"""Migrates the files of a tree in memory, in several processes."""
