def _tf1_initialized_value(variable):
    """`variable.initialized_value()`, which only reference variables still have."""
    import tensorflow as tf

    v1 = tf.compat.v1
    with tf.init_scope():
        is_set = v1.is_variable_initialized(variable)
        return v1.cond(is_set, variable.read_value, lambda: variable.initial_value)
