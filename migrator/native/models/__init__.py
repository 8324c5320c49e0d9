"""Variables and layers are made once, and held by the script or by a module."""
