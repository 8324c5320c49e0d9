"""A test as a program: which statements build the graph, which run it, and how to do without it.

`steps` traces each fetch back to what can differ between runs. `folds`, `scaffolding`,
`resources`, `metrics`, `tapes` and `gradient_checks` each read one kind of construct, `replays`
decides where every step must execute, and `conversion` puts them together. Any of them refuses the
whole test by raising `Refusal`.
"""
