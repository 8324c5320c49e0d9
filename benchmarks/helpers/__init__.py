"""What the helpers that are written into projects cost, against their originals on 1.15.5."""
