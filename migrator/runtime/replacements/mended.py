def _tf1_mended(function):
    """Returns a tf-slim function, after putting back private names that it needs.

    tf-slim 1.1 looks them up in modules from which TensorFlow has moved them.
    """
    import importlib

    import tensorflow as tf
    from tf_keras.api._v1.keras.__internal__.legacy import layers

    v1 = tf.compat.v1
    for path, home, names in [
        ("framework.ops", v1, "IndexedSlices Tensor"),
        ("layers.normalization", layers, "BatchNormalization"),
        ("ops.array_ops", v1, "stack unstack"),
        ("ops.control_flow_ops", v1, "Assert case cond while_loop"),
        ("training.checkpoint_management", v1.train, "latest_checkpoint"),
    ]:
        module = importlib.import_module("tensorflow.python." + path)
        for name in names.split():
            vars(module).setdefault(name, getattr(home, name))
    scopes = importlib.import_module("tensorflow.python.ops.variable_scope")
    vars(scopes).setdefault("variable", v1.Variable)
    return function
