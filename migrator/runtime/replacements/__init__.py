"""What takes the place of a name that is gone."""
