"""Decides what has to run, and hands the runs to the judge."""
