"""Starts the recorder, and gives each job a process of its own."""
