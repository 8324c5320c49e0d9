"""A test as a program: which statements build the graph, which run it, and how to do without it.

`steps` traces each fetch back to what can differ between runs. `folds`, `scaffolding`,
`resources` and `gradient_checks` each read one kind of construct. `traces` puts into functions what
only a graph checks, `replays` decides where every other step must execute, and `conversion` puts
them together. Any of them refuses the whole test by raising `Refusal`.
"""
