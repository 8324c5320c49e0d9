"""What names mean, which values are sessions, and what a test needs to run."""
