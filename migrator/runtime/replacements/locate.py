def _tf1_locate(path, forceload=0):
    """`pydoc.locate`, for which a path into TensorFlow means what it did in version 1."""
    import pydoc

    keras = "tf_keras.api._v1.keras"
    moved = {
        "tensorflow.compat": "tensorflow.compat",
        "tensorflow.core": "tensorflow.core",
        "tensorflow.python": "tensorflow.python",
        "tensorflow.keras": keras,
        "tensorflow.layers": keras + ".__internal__.legacy.layers",
        "tensorflow.nn.rnn_cell": keras + ".__internal__.legacy.rnn_cell",
        "tensorflow": "tensorflow.compat.v1",
    }
    stem, rest = path, []
    while stem and stem not in moved:
        stem, _, last = stem.rpartition(".")
        rest.insert(0, last)
    if not stem:
        return pydoc.locate(path, forceload)
    found = moved[stem]
    if isinstance(found, str):
        return pydoc.locate(".".join([found, *rest]), forceload)
    for name in rest:
        found = getattr(found, name, None)
    return found
