"""The part of a test that has to be built as a graph, as local `tf.function`s.

`pieces` parts the statements that could go into a function from those that run the graph, and
`uses` finds where the latter take something from the former. `functions` decides whether some
pieces and uses make one function, `plan` groups them, `constants` brings those in, and `limits`
refuses what a function would not keep.
"""
