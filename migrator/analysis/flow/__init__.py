"""What kind of value an expression has, and where that comes from."""
