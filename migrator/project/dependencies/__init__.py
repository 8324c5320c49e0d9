"""Brings the files that declare a project's dependencies along with its code."""
