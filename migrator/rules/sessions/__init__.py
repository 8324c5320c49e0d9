"""Rules for sessions, and for keeping code in graph mode."""
