"""What the checker asks of the recorder, and what it gets back."""
