"""Records what tests fetch and assert, from inside the interpreter that runs them.

That interpreter may be Python 3.7 with nothing but TensorFlow installed, so this package
imports nothing else of ours and only plain data leaves it.
"""
