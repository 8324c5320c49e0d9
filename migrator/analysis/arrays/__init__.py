"""What NumPy is given and gives: the origin, dtype and rank of values outside the graph."""
