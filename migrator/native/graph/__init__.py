"""The graph as its statements, cut into functions by the runs that need them."""
