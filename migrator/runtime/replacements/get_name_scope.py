def _tf1_get_name_scope():
    import tensorflow as tf

    return tf.compat.v1.get_default_graph().get_name_scope()
