"""The short list of forms that do the same in a graph and eagerly, so that no run need show it.

`lists` names the ops and functions. `data`, `tensors` and `statements` read a test from top to
bottom, each adding its forms to those of the one before, and stop at the first that is not theirs.
"""
