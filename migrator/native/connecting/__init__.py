"""Objects that were given tensors as they were made are made once, and connected in each step.

Slicing cannot follow a model whose parts call each other's methods. This keeps those calls as they
are, and cuts each method that is run by a constructor in two.
"""
