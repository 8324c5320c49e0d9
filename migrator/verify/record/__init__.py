"""Asks the original all that the judge could, and keeps the answers."""
