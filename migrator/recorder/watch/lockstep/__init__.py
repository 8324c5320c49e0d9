"""A run of a script that leads or follows another, update by update."""
