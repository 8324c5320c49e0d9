"""What runs remember of each file, so that a later one need not guess."""
