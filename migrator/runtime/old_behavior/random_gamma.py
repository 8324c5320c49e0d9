def _tf1_random_gamma(shape, alpha, beta=None, dtype="float32", seed=None, name=None):
    """`tf.random.gamma`, which now forgets the sizes of 1 in a partly known `alpha`."""
    import tensorflow as tf

    alpha = tf.convert_to_tensor(alpha, dtype)
    beta = tf.convert_to_tensor(1 if beta is None else beta, dtype)
    draws = tf.random.gamma(shape, alpha, beta, dtype, seed, name)
    sizes = tf.broadcast_static_shape(alpha.shape, beta.shape)
    if draws.shape.rank is not None and sizes.rank is not None:
        draws.set_shape([None] * (draws.shape.rank - sizes.rank) + sizes.as_list())
    return draws
