"""Jupyter notebooks: their JSON and their magics."""
