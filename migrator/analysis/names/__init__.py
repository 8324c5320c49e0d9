"""What a name means, within a file and across the project."""
