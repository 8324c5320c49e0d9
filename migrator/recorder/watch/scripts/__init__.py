"""What is recorded of a script and not of a test."""
