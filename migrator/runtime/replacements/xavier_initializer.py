def _tf1_xavier_initializer(uniform=True, seed=None, dtype="float32"):
    """Unlike Glorot's in TensorFlow, it scales each part of a partitioned variable by itself."""
    import math

    import tensorflow as tf

    def initializer(shape, dtype=dtype, partition_info=None):
        if not tf.as_dtype(dtype).is_floating:
            raise TypeError("Cannot create initializer for non-floating point type.")
        sizes = [int(size) for size in shape] or [1]
        fan = math.prod(sizes[:-2]) * sum(sizes[-2:]) / len(sizes[-2:])
        if uniform:
            limit = math.sqrt(3.0 / fan)
            return tf.random.uniform(shape, -limit, limit, dtype, seed)
        return tf.random.truncated_normal(shape, 0.0, math.sqrt(1.3 / fan), dtype, seed)

    return initializer
