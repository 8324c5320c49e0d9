"""Decisions, made from the facts of `analysis`. Nothing here writes text."""
