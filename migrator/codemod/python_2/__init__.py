"""The first stage for Python 2. Only `choice` is imported for code that is Python 3."""
