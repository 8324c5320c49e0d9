"""Run a test file, a script or a notebook while it is watched."""
