"""A run that followed the original update by update, beside that original."""
