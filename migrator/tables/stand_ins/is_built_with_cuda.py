def _tf1_is_built_with_cuda():
    """Whether CUDA can be used. TensorFlow 1 had a package without it; 2 says True with no GPU."""
    import tensorflow as tf

    return tf.test.is_built_with_cuda() and bool(tf.config.list_physical_devices("GPU"))
