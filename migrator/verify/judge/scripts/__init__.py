"""The verdict on a script or a notebook."""
