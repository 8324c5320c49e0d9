"""Jupyter notebooks: their JSON, their magics, and their migration as one module."""
